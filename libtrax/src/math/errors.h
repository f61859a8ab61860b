/* Setting errno as glibc does, in the format that WIDTH chooses. An underflow counts if it gives zero. */
#pragma once
#include "../../../runtime/float/ieee.h"
#include <errno.h>

INLINE int has_exponent(bits x) { return magnitude_of(x) - 1 < INFINITE - 1; }
INLINE int is_finite(real x) { return magnitude_of(to_bits(x)) < INFINITE; }

/* For a result whose true value is finite and not zero. */
INLINE real in_range(real result)
{
    if (RARELY(!has_exponent(to_bits(result))))
        errno = ERANGE;
    return result;
}

/* For a function of x and y that is truly zero only where x is. */
INLINE real checked(real result, real x, real y)
{
    if (USUALLY(has_exponent(to_bits(result))) || is_nan(to_bits(x)) || is_nan(to_bits(y)))
        return result;
    if (is_nan(to_bits(result)))
        errno = EDOM;
    else if (is_finite(x) && is_finite(y) && (magnitude_of(to_bits(result)) || magnitude_of(to_bits(x))))
        errno = ERANGE;
    return result;
}
