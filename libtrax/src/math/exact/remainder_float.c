#define WIDTH 32
#include "remainder.h"

/* A quotient under 2^23, once rounded, is at most one too large. The remainder then needs only low words. */
PUBLIC float fmodf(float x, float y)
{
    bits a = magnitude_of(to_bits(x)), b = magnitude_of(to_bits(y));
    u32 distance = exponent_of(a) - exponent_of(b);
    int unit = exponent_of(b) - FRACTION_BITS;
    if (RARELY(distance >= FRACTION_BITS || unit < 1 || exponent_of(a) == MAX_EXPONENT))
        return divide_exactly(x, y, 0, &(int){0});
    int quotient = from_bits(a) / from_bits(b);
    int rest = (significand_of(a) << distance) - quotient * significand_of(b);
    rest += rest < 0 ? significand_of(b) : 0;
    return with_sign(sign_of(to_bits(x)), to_bits(rest * from_bits(unit << FRACTION_BITS)));
}

PUBLIC float remainderf(float x, float y) { return divide_exactly(x, y, 1, &(int){0}); }
PUBLIC float remquof(float x, float y, int *quotient) { return divide_exactly(x, y, 1, quotient); }
