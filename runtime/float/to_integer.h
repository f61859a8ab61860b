/* Conversions to integers, towards zero. Out of range they give the sign bit alone, as INTCONV does. */
#include "ieee.h"

/* The significand, with its hidden bit at the top. */
INLINE u64 left_aligned(bits x) { return (u64)x << (63 - FRACTION_BITS) | 1ull << 63; }

INLINE u32 to_word(bits x, int magnitude_bits)
{
    int exponent = exponent_of(x) - BIAS;
    if (exponent < 0)
        return 0;
    if (RARELY(exponent >= magnitude_bits))
        return 1u << 31;
    u32 magnitude = high_word(left_aligned(x)) >> (31 - exponent);
    return sign_of(x) ? -magnitude : magnitude;
}

INLINE u64 to_two_words(bits x, int magnitude_bits)
{
    int exponent = exponent_of(x) - BIAS;
    if (exponent < 0)
        return 0;
    if (RARELY(exponent >= magnitude_bits))
        return 1ull << 63;
    u64 magnitude = left_aligned(x) >> (63 - exponent);
    return sign_of(x) ? -magnitude : magnitude;
}
