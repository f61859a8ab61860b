#include "divide.h"

/* How far to shift right so that at most `kept` bits remain. */
INLINE int excess_bits(u64 x, int kept) { return x >> kept ? 64 - kept - __builtin_clzll(x) : 0; }

/* Each round divides the remainder's top 31 bits by the divisor's top 15, rounded up so that the estimate is
   never too large. That gives at least 13 bits of the quotient. */
u64 __udivdi3(u64 remainder, u64 divisor)
{
    if (!high_word(remainder | divisor) || !divisor)
        return divide_words(remainder, divisor);
    int divisor_shift = excess_bits(divisor, 15);
    int divisor_top = (int)(divisor >> divisor_shift) + (divisor_shift > 0);
    u64 quotient = 0;
    while (remainder >= divisor) {
        int shift = excess_bits(remainder, 31);
        u32 digits = (int)(remainder >> shift) / divisor_top;
        shift -= divisor_shift;
        u64 part = shift >= 0 ? (u64)digits << shift : digits >> -shift;
        part += !part;
        quotient += part;
        remainder -= part * divisor;
    }
    return quotient;
}
