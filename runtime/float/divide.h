/* Division. */
#include "long_division.h"
#include "unpacked.h"

#if WIDTH == 64
enum { DIGIT_BITS = 11, DIGITS = 5 };
#else
enum { DIGIT_BITS = 12, DIGITS = 2 };
#endif
enum { SPARE_BITS = DIGIT_BITS * DIGITS - FRACTION_BITS };

/* The dividend is at least the divisor, and less than twice it. */
INLINE unpacked quotient(int exponent, bits remainder, bits divisor)
{
    bits result = long_divide(&remainder, divisor, FRACTION_BITS, DIGIT_BITS, DIGITS);
    if (remainder >= divisor)
        remainder -= divisor, result++;
    return (unpacked){exponent, result >> SPARE_BITS, (u32)result << (32 - SPARE_BITS) | (remainder != 0)};
}

INLINE real divide(bits a, bits b)
{
    u32 sign = sign_of(a ^ b);
    unpacked x = unpack_normal(a), y = unpack_normal(b);
    if (RARELY(!is_normal_exponent(x.exponent) || !is_normal_exponent(y.exponent))) {
        int infinite = x.exponent == MAX_EXPONENT || !magnitude_of(b);
        int zero = y.exponent == MAX_EXPONENT || !magnitude_of(a);
        if (is_nan(a) || is_nan(b))
            return first_nan(a, b);
        if (infinite || zero)
            return infinite && zero ? from_bits(INVALID) : with_sign(sign, zero ? 0 : INFINITE);
        x = unpack(a), y = unpack(b);
    }
    if (x.significand < y.significand)
        x = shifted_left(x);
    return pack(sign, quotient(x.exponent - y.exponent + BIAS, x.significand, y.significand));
}
