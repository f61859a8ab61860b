#include "../words.h"

u64 __muldi3(u64 a, u64 b)
{
#ifdef __TRAX_HIGH_PRODUCT__
    return a * b; /* which is inline when optimising */
#else
    u32 low = b;
    return times_digit(a, low & 0xffff) + (times_digit(a, low >> 16) << 16) +
           join_words((u32)a * high_word(b), 0);
#endif
}
