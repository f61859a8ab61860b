/* Sine, cosine and tangent. */
#include "wide.h"

/* The sine of r and some quarter turns, where |r| is at most an eighth of a turn. */
static wide turned_sine(wide r, int quadrant)
{
    wide step = negated(multiply(r, r));
    wide value = quadrant & 1 ? series(step, __trax_inverse_factorials, 10, 2)
                              : multiply(r, series(step, __trax_inverse_factorials + 1, 9, 2));
    return quadrant & 2 ? negated(value) : value;
}

static wide shifted_sine(wide x, int quarter_turns)
{
    if (is_unbounded(x))
        return UNDEFINED;
    int quadrant;
    wide r = __trax_wide_reduce(x, &quadrant);
    return turned_sine(r, quadrant + quarter_turns);
}

wide __trax_wide_sin(wide x) { return shifted_sine(x, 0); }
INLINE wide wide_cos(wide x) { return shifted_sine(x, 1); }

static wide wide_tan(wide x)
{
    if (is_unbounded(x))
        return UNDEFINED;
    int quadrant;
    wide r = __trax_wide_reduce(x, &quadrant);
    return divide(turned_sine(r, quadrant), turned_sine(r, quadrant + 1));
}

PUBLIC double sin(double x) { return OF_DOUBLE(__trax_wide_sin, x); }
PUBLIC double cos(double x) { return OF_DOUBLE(wide_cos, x); }
PUBLIC double tan(double x) { return OF_DOUBLE(wide_tan, x); }
PUBLIC void sincos(double x, double *sine, double *cosine) { *sine = sin(x), *cosine = cos(x); }
