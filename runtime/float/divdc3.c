typedef double real;
#include "complex.h"

#define SIZE __builtin_fabs

/* Brings the operands away from the ends of the range. `larger` is the size of the divisor's larger part. */
static real scale_for(real a, real b, real larger)
{
    const real huge = __DBL_MAX__ / 2, roomy = huge * __DBL_EPSILON__;
    if (larger >= huge)
        return 0.5;
    int has_tiny_part = SIZE(a) < __DBL_MIN__ || SIZE(b) < __DBL_MIN__;
    int has_room = SIZE(a) < roomy && SIZE(b) < roomy && larger < roomy;
    return larger < __DBL_EPSILON__ || (has_tiny_part && has_room) ? 1 / __DBL_EPSILON__ : 1;
}

/* x * smaller / larger, in the order that loses least. */
static real reduced(real x, real ratio, real smaller, real larger)
{
    return SIZE(ratio) > __DBL_MIN__ ? x * ratio : smaller * (x / larger);
}

/* Smith's method, scaled after Baudin and Smith. */
complex __divdc3(real a, real b, real c, real d)
{
    int is_steep = SIZE(c) < SIZE(d);
    real scale = scale_for(a, b, SIZE(is_steep ? d : c));
    a *= scale, b *= scale, c *= scale, d *= scale;

    real smaller = is_steep ? c : d, larger = is_steep ? d : c;
    real ratio = smaller / larger, divisor = smaller * ratio + larger;
    real less_a = reduced(a, ratio, smaller, larger), less_b = reduced(b, ratio, smaller, larger);
    real x = is_steep ? less_a + b : less_b + a, y = is_steep ? less_b - a : b - less_a;
    return mended_quotient(x / divisor, y / divisor, a, b, c, d);
}
