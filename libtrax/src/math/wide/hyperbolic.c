/* The hyperbolic functions and their inverses, in forms that do not cancel near zero. */
#include "wide.h"

static wide wide_sinh(wide x)
{
    wide e = __trax_wide_expm1(absolute(x));
    return signed_by(scaled(add(e, divide(e, add(e, ONE))), -1), x.sign);
}

static wide wide_cosh(wide x)
{
    wide e = __trax_wide_exp(absolute(x), ZERO);
    return scaled(add(e, divide(ONE, e)), -1);
}

static wide wide_tanh(wide x)
{
    wide e = __trax_wide_expm1(scaled(absolute(x), 1));
    return signed_by(divide(e, add(e, POWER_OF_TWO(1))), x.sign);
}

static wide wide_asinh(wide x)
{
    wide square = multiply(x, x), excess = divide(square, add(ONE, root(add(ONE, square))));
    return signed_by(__trax_wide_log1p(add(absolute(x), excess)), x.sign);
}

static wide wide_acosh(wide x)
{
    wide t = subtract(x, ONE);
    return t.sign ? UNDEFINED : __trax_wide_log1p(add(t, root(multiply(t, add(x, ONE)))));
}

static wide wide_atanh(wide x)
{
    wide gap = subtract(ONE, absolute(x));
    return gap.sign ? UNDEFINED
                    : signed_by(scaled(__trax_wide_log1p(divide(scaled(absolute(x), 1), gap)), -1), x.sign);
}

PUBLIC double sinh(double x) { return OF_DOUBLE(wide_sinh, x); }
PUBLIC double cosh(double x) { return OF_DOUBLE(wide_cosh, x); }
PUBLIC double tanh(double x) { return OF_DOUBLE(wide_tanh, x); }
PUBLIC double asinh(double x) { return OF_DOUBLE(wide_asinh, x); }
PUBLIC double acosh(double x) { return OF_DOUBLE(wide_acosh, x); }
PUBLIC double atanh(double x) { return OF_DOUBLE(wide_atanh, x); }
