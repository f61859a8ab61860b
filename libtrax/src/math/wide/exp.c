/* Exponentials, logarithms and powers. */
#include "wide.h"

#define LN2 WIDE(0xb17217f7d1cf79ac, -1)
#define LN2_HIGH shortened(LN2, 48)
#define LN2_LOW WIDE(0xf35793c7673007e6, -50)
#define LOG2_E WIDE(0xb8aa3b295c17f0bc, 0)
#define LOG10_E WIDE(0xde5bd8a937287195, -2)
#define SQRT2_TOP_WORD 0xb504f333

enum { LIMIT_EXPONENT = 12 }; /* past it, a power is zero or unbounded */

/* e^(high + low) = 2^k * e^r, with |r| at most half of ln 2. */
wide __trax_wide_exp(wide high, wide low)
{
    if (high.exponent > LIMIT_EXPONENT)
        return high.sign ? ZERO : UNBOUNDED;
    int k;
    split_whole(multiply(add(high, low), LOG2_E), &k);
    wide r = add(add(high, multiply(from_int(-k), LN2_HIGH)), add(low, multiply(from_int(-k), LN2_LOW)));
    return scaled(series(r, __trax_inverse_factorials, 15, 1), k);
}

wide __trax_wide_expm1(wide x)
{
    if (x.exponent < -2)
        return multiply(x, series(x, __trax_inverse_factorials + 1, 14, 1));
    return subtract(__trax_wide_exp(x, ZERO), ONE);
}

static wide wide_exp2(wide x)
{
    if (x.exponent > LIMIT_EXPONENT)
        return x.sign ? ZERO : UNBOUNDED;
    int k;
    wide r = multiply(split_whole(x, &k), LN2);
    return scaled(series(r, __trax_inverse_factorials, 15, 1), k);
}

/* ln((1 + s) / (1 - s)) is twice the sum of s and this, where |s| < 0.172. */
static wide atanh_tail(wide s)
{
    wide square = multiply(s, s);
    return multiply(multiply(s, square), series(square, __trax_inverse_odds + 1, 12, 1));
}

/* The power of two that is nearest in ratio. */
INLINE int nearest_power(wide x) { return x.exponent + (high_word(x.significand) > SQRT2_TOP_WORD); }

wide __trax_wide_log(wide x)
{
    if (is_zero(x))
        return negated(UNBOUNDED);
    if (x.sign || is_unbounded(x))
        return x.sign ? UNDEFINED : UNBOUNDED;
    int k = nearest_power(x);
    wide m = scaled(x, -k), s = divide(subtract(m, ONE), add(m, ONE));
    return add(multiply(from_int(k), LN2), scaled(add(s, atanh_tail(s)), 1));
}

wide __trax_wide_log1p(wide x)
{
    if (x.exponent >= -2)
        return __trax_wide_log(add(ONE, x));
    wide s = divide(x, add(POWER_OF_TWO(1), x));
    return scaled(add(s, atanh_tail(s)), 1);
}

/* For x > 0. y * ln x reaches 745 and needs 68 bits, so its leading part is kept short enough to be exact. */
wide __trax_wide_pow(wide x, wide y)
{
    int k = nearest_power(x);
    wide m = scaled(x, -k), above = subtract(m, ONE), below = add(m, ONE), s = divide(above, below);
    wide s_high = shortened(s, 9), s_low = divide(subtract(above, multiply(s_high, below)), below);
    wide whole = multiply(from_int(k), LN2_HIGH), high = shortened(add(whole, scaled(s, 1)), 10);
    wide low = add(scaled(add(s_low, atanh_tail(s)), 1), multiply(from_int(k), LN2_LOW));
    low = add(add(subtract(whole, high), scaled(s_high, 1)), low);
    return __trax_wide_exp(multiply(y, high), multiply(y, low));
}

static wide wide_pow(wide x, wide y)
{
    int whole, is_whole = is_zero(split_whole(y, &whole));
    u32 sign = is_whole && whole & 1 ? x.sign : 0;
    if (is_zero(x) || is_unbounded(x))
        return signed_by(is_zero(x) == !y.sign ? ZERO : UNBOUNDED, sign);
    if (x.sign && !is_whole)
        return UNDEFINED;
    return signed_by(x.exponent || x.significand != TOP_BIT ? __trax_wide_pow(absolute(x), y) : ONE, sign);
}

static wide wide_cbrt(wide x)
{
    int k = x.exponent / 3;
    wide third = divide(__trax_wide_log(scaled(absolute(x), -3 * k)), from_int(3));
    return signed_by(scaled(__trax_wide_exp(third, ZERO), k), x.sign);
}

/* A logarithm in another base. */
static wide rebased(wide x, wide factor)
{
    wide natural = __trax_wide_log(x);
    return natural.significand ? multiply(natural, factor) : natural;
}

INLINE wide wide_exp(wide x) { return __trax_wide_exp(x, ZERO); }
INLINE wide wide_log2(wide x) { return rebased(x, LOG2_E); }
INLINE wide wide_log10(wide x) { return rebased(x, LOG10_E); }

PUBLIC double exp(double x) { return OF_DOUBLE(wide_exp, x); }
PUBLIC double exp2(double x) { return OF_DOUBLE(wide_exp2, x); }
PUBLIC double expm1(double x) { return OF_DOUBLE(__trax_wide_expm1, x); }
PUBLIC double log(double x) { return OF_DOUBLE(__trax_wide_log, x); }
PUBLIC double log2(double x) { return OF_DOUBLE(wide_log2, x); }
PUBLIC double log10(double x) { return OF_DOUBLE(wide_log10, x); }
PUBLIC double log1p(double x) { return OF_DOUBLE(__trax_wide_log1p, x); }
PUBLIC double cbrt(double x) { return OF_DOUBLE(wide_cbrt, x); }

PUBLIC double pow(double x, double y)
{
    if (x == 1 || y == 0)
        return 1;
    if (x != x || y != y)
        return x + y;
    wide power = y == 2 ? __trax_from_double(x * x) : wide_pow(__trax_from_double(x), __trax_from_double(y));
    return __trax_binary_result(power, x, y);
}
