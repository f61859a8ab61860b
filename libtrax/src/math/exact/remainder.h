/* Exact remainders, in the format that WIDTH chooses. */
#include "../../../../runtime/float/unpacked.h"
#include "../../library.h"
#include <errno.h>

/* The quotient is rounded towards zero or to nearest, and its low bits are stored. */
static real divide_exactly(real dividend, real divisor, int nearest, int *low_bits)
{
    bits a = to_bits(dividend), b = to_bits(divisor);
    *low_bits = 0;
    if (is_nan(a) || is_nan(b))
        return first_nan(a, b);
    if (exponent_of(a) == MAX_EXPONENT || !magnitude_of(b)) {
        errno = EDOM;
        return from_bits(INVALID);
    }
    if (exponent_of(b) == MAX_EXPONENT || !magnitude_of(a))
        return dividend;
    unpacked x = unpack(a), y = unpack(b);
    if (x.exponent < y.exponent - nearest)
        return dividend;

    /* The rest ends up doubled, so the divisor's significand then stands for half the divisor. */
    u32 quotient = 0, sign = sign_of(a);
    bits rest = x.significand, half = y.significand;
    for (int count = x.exponent - y.exponent; count >= 0; count--, rest += rest) {
        quotient += quotient;
        if (rest >= half)
            rest -= half, quotient++;
    }
    if (nearest && rest + (quotient & 1) > half)
        rest = half + half - rest, quotient++, sign ^= 0x80000000;
    *low_bits = sign_of(a ^ b) ? -(quotient & 0x7fffffff) : quotient & 0x7fffffff;
    if (!rest)
        return with_sign(sign, 0);
    return pack(sign, rest & HIDDEN_BIT << 1 ? (unpacked){y.exponent, rest >> 1, 0}
                                             : normalised(y.exponent - 1, rest));
}
