/* Angles and lengths from sides. */
#include "wide.h"

/* atan(n / 4) */
static const wide known_angles[] = {
    {TOP_BIT, -FAR_EXPONENT}, {0xfadbafc96406eb15, -3}, {0xed63382b0dda7b45, -2},
    {0xa4bc7d1934f70924, -1}, {0xc90fdaa22168c235, -1},
};

/* For t from 0 to 1: atan t = atan c + atan((t - c) / (1 + t c)), with c the nearest quarter. */
static wide small_angle(wide t)
{
    int n;
    wide offset = scaled(split_whole(scaled(t, 2), &n), -2);
    if (n)
        t = divide(offset, add(ONE, multiply(t, make(0, n, -2))));
    t = multiply(t, series(negated(multiply(t, t)), __trax_inverse_odds, 10, 1));
    return add(known_angles[n], t);
}

static wide angle(wide y, wide x)
{
    int steep = is_smaller(x, y);
    wide result = small_angle(absolute(steep ? divide(x, y) : is_zero(y) ? y : divide(y, x)));
    if (steep)
        result = subtract(scaled(PI, -1), result);
    return signed_by(x.sign ? subtract(PI, result) : result, y.sign);
}

/* The other side of a right triangle whose hypotenuse is 1. */
static wide other_side(wide x) { return root(multiply(subtract(ONE, x), add(ONE, x))); }

INLINE wide wide_atan(wide x) { return angle(x, ONE); }
INLINE wide wide_asin(wide x) { return is_smaller(ONE, x) ? UNDEFINED : angle(x, other_side(x)); }
INLINE wide wide_acos(wide x) { return is_smaller(ONE, x) ? UNDEFINED : angle(other_side(x), x); }

PUBLIC double atan(double x) { return OF_DOUBLE(wide_atan, x); }
PUBLIC double asin(double x) { return OF_DOUBLE(wide_asin, x); }
PUBLIC double acos(double x) { return OF_DOUBLE(wide_acos, x); }

PUBLIC double atan2(double y, double x)
{
    if (x != x || y != y)
        return x + y;
    return __trax_binary_result(angle(__trax_from_double(y), __trax_from_double(x)), y, x);
}

PUBLIC double hypot(double x, double y)
{
    if (x != x || y != y)
        return __builtin_isinf(x) || __builtin_isinf(y) ? __builtin_inf() : x + y;
    wide a = __trax_from_double(x), b = __trax_from_double(y);
    return __trax_binary_result(root(add(multiply(a, a), multiply(b, b))), x, y);
}
