#include "two_formats.h"

float __truncdfsf2(double a)
{
    u64 x = (union double_bits){.value = a}.pattern;
    u32 sign = sign_of(high_word(x));
    int exponent = x >> DOUBLE_FRACTION_BITS & DOUBLE_MAX_EXPONENT;
    /* A zero or subnormal double is given a hidden bit too: it still rounds to zero. */
    unpacked result = narrowed(exponent - DOUBLE_BIAS + BIAS, x << (63 - DOUBLE_FRACTION_BITS) | 1ull << 63);
    if (RARELY(exponent == DOUBLE_MAX_EXPONENT) && x << (64 - DOUBLE_FRACTION_BITS))
        return with_sign(sign, INFINITE | QUIET_BIT | result.significand);
    return pack(sign, result);
}
