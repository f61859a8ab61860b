/* The error function, by a series near zero, and its complement, by a continued fraction further out. */
#include "wide.h"

#define CROSSOVER WIDE(5ull << 61, 0) /* 1.25 */
#define TWO_OVER_ROOT_PI WIDE(0x906eba8214db688d, 0)

/* 2 / sqrt(pi) * x * e^(-x^2), which both forms are multiples of. */
static wide weight(wide x)
{
    wide high = shortened(x, 31), low = multiply(subtract(high, x), add(high, x));
    return multiply(multiply(TWO_OVER_ROOT_PI, x), __trax_wide_exp(negated(multiply(high, high)), low));
}

/* The series is 1 + z/3 (1 + z/5 (1 + ...)), where z = 2 x^2. */
static wide inner_erf(wide x)
{
    wide z = scaled(multiply(x, x), 1), sum = ONE;
    for (int n = 49; n > 1; n -= 2)
        sum = add(ONE, divide(multiply(sum, z), from_int(n)));
    return multiply(weight(x), sum);
}

/* The fraction is 1 / (z + 1 - 1*2 / (z + 5 - 3*4 / (z + 9 - ...))). The depth is enough for 62 bits. */
static wide outer_erfc(wide x)
{
    if (x.exponent > 4)
        return ZERO;
    wide z = scaled(multiply(x, x), 1), denominator = z;
    for (int n = 14 + (240 >> z.exponent); n > 0; n--)
        denominator = add(add(z, from_int(4 * n - 3)), divide(from_int(-2 * n * (2 * n - 1)), denominator));
    return divide(weight(absolute(x)), denominator);
}

static wide wide_erf(wide x)
{
    return is_smaller(x, CROSSOVER) ? inner_erf(x) : signed_by(subtract(ONE, outer_erfc(x)), x.sign);
}

static wide wide_erfc(wide x)
{
    return x.sign || is_smaller(x, CROSSOVER) ? subtract(ONE, wide_erf(x)) : outer_erfc(x);
}

PUBLIC double erf(double x) { return OF_DOUBLE(wide_erf, x); }
PUBLIC double erfc(double x) { return OF_DOUBLE(wide_erfc, x); }
