/* Rounding a result that overflows or is subnormal. */
#include "unpacked.h"

INLINE real round_extreme(u32 sign, unpacked x)
{
    if (x.exponent > 0)
        return with_sign(sign, INFINITE);
    if (x.exponent < -FRACTION_BITS)
        return with_sign(sign, 0);
    while (x.exponent < 1)
        x = shifted_right(x);
    return pack_normal(sign, x);
}
