/* Between wide numbers and the format that WIDTH chooses. */
#include "../../../../runtime/float/unpacked.h"
#include "../errors.h"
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

/* `value` is the result, rounded. Away from 0, it can be exactly zero only at 1 or 2, as lgamma is. */
INLINE real unary_result(wide result, real value, real x)
{
    return is_zero(result) && (to_bits(x) == to_bits(1) || to_bits(x) == to_bits(2)) ? value : checked(value, x, x);
}
