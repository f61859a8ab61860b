/* Unsigned division of words, from the machine's signed DIV. A zero divisor reaches DIV, as in signed code. */
#include "../words.h"

INLINE u32 divide_words(u32 a, u32 b)
{
    if ((int)(a | b) >= 0)
        return (int)a / (int)b;
    if ((int)b < 0)
        return a >= b;
    u32 quotient = (u32)((int)(a >> 1) / (int)b) << 1;
    return quotient + (a - quotient * b >= b);
}
