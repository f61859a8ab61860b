/* Comparisons. A caller tests the result against zero with the operator that the routine is named for. */
#include "ieee.h"

INLINE int unordered(bits a, bits b)
{
    return RARELY(exponent_of(a) == MAX_EXPONENT || exponent_of(b) == MAX_EXPONENT) &&
           (is_nan(a) || is_nan(b));
}

INLINE int differ(bits a, bits b) { return a == b ? is_nan(a) : magnitude_of(a | b) != 0; }

/* Numbers of one sign are ordered as their bits are, or in reverse. The top words usually decide. */
INLINE int compare(bits a, bits b, int if_unordered)
{
    int x = top_word(magnitude_of(a)), y = top_word(magnitude_of(b)), infinite = top_word(INFINITE);
    if (USUALLY(x < infinite && y < infinite && x != y))
        return x > y ? top_word(a) : ~top_word(b); /* the sign of the larger magnitude */
    if (unordered(a, b))
        return if_unordered;
    if (a == b || !magnitude_of(a | b))
        return 0;
    return (sign_of(a | b) ? a > b : a < b) ? -1 : 1;
}
