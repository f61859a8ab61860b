/* Between wide numbers and the format that WIDTH chooses. */
#include "../../../../runtime/float/unpacked.h"
#include "wide.h"

INLINE wide widened(bits x)
{
    if (!magnitude_of(x) || exponent_of(x) == MAX_EXPONENT)
        return (wide){TOP_BIT, magnitude_of(x) ? FAR_EXPONENT : -FAR_EXPONENT, sign_of(x)};
    unpacked parts = unpack(x);
    return (wide){(u64)parts.significand << (63 - FRACTION_BITS), parts.exponent - BIAS, sign_of(x)};
}

INLINE real rounded(wide x)
{
    return x.significand ? pack(x.sign, narrowed(x.exponent + BIAS, x.significand)) : from_bits(INVALID);
}
