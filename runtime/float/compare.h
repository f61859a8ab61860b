/* Comparisons. A caller tests the result against zero with the operator that the routine is named for. */
#include "format.h"

INLINE int unordered(bits a, bits b)
{
    return RARELY(exponent_of(a) == MAX_EXPONENT || exponent_of(b) == MAX_EXPONENT) &&
           (is_nan(a) || is_nan(b));
}

INLINE int differ(bits a, bits b) { return a == b ? is_nan(a) : magnitude_of(a | b) != 0; }

/* -1, 0 or 1. Numbers of one sign are ordered as their bits are, or in reverse. */
INLINE int compare(bits a, bits b, int if_unordered)
{
    if (unordered(a, b))
        return if_unordered;
    if (a == b || !magnitude_of(a | b))
        return 0;
    return (sign_of(a | b) ? a > b : a < b) ? -1 : 1;
}
