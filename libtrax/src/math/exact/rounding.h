/* Rounding to whole numbers, in the format that WIDTH chooses. */
#include "../../../../runtime/float/ieee.h"
#include "../../library.h"

enum direction { TOWARDS_ZERO, DOWN, UP, NEAREST_AWAY, NEAREST_EVEN };

#define ONE ((bits)BIAS << FRACTION_BITS)
#define HALF (ONE - HIDDEN_BIT)

/* Adds to the magnitude whatever carries into the units when it should grow, and drops the fraction. */
INLINE real whole(real value, enum direction direction)
{
    bits x = to_bits(value);
    int exponent = exponent_of(x) - BIAS, outwards = direction == (sign_of(x) ? DOWN : UP);
    if (exponent >= FRACTION_BITS)
        return value;
    if (exponent < 0) {
        bits largest_zero = direction == NEAREST_EVEN   ? HALF
                            : direction == NEAREST_AWAY ? HALF - 1
                            : outwards                  ? 0
                                                        : ONE;
        return with_sign(sign_of(x), magnitude_of(x) > largest_zero ? ONE : 0);
    }
    bits fraction = (HIDDEN_BIT - 1) >> exponent;
    if (direction == NEAREST_AWAY || direction == NEAREST_EVEN)
        x += (fraction >> 1) + (direction == NEAREST_AWAY || x & (fraction + 1));
    else if (outwards)
        x += fraction;
    return from_bits(x & ~fraction);
}

INLINE real fractional_part(real x, real whole_part)
{
    return with_sign(sign_of(to_bits(x)), x == whole_part ? 0 : magnitude_of(to_bits(x - whole_part)));
}
