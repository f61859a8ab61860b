/* A power with an integer exponent, by squaring. The products come in libgcc's order, and so round alike. */
#include "ieee.h"

INLINE real integer_power(real base, int exponent)
{
    u32 rest = exponent < 0 ? -(u32)exponent : exponent;
    real product = rest & 1 ? base : 1;
    while (rest >>= 1) {
        base *= base;
        if (rest & 1)
            product *= base;
    }
    return exponent < 0 ? 1 / product : product;
}
