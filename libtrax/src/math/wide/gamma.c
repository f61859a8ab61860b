/* The gamma function: from a series about 2 for small arguments, by Stirling's for large, and by reflection
   for large negative ones. */
#include "wide.h"

#define ONE_MINUS_EULER WIDE(0xd8773039049e70b6, -2)
#define ROOT_TWO_PI WIDE(0xa06c98ffb1382cb3, 1)

enum { STIRLING_EXPONENT = 4, OVERFLOW_EXPONENT = 8 };

/* (zeta(k) - 1) / k, from k = 2 */
static const u64 zeta_terms[] = {
    0x294699894c1f4c8c, 0x89f000d2abb0341, 0x2a264558fb0906d, 0xf2027e10c7af8c, 0x5eb75bab6db0bf, 0x27158b857f1c10,
    0x10b36af86396e9, 0x74ff531db4bf2, 0x3424f61e2facb, 0x178de5bd7c81f, 0xac06e7733758, 0x4f2f258f3889,
    0x24b2f473e695, 0x111b2eb76795, 0x803266f5918, 0x3c4c01b27a0, 0x1c76bbb3f08, 0xd7ad365dfc, 0x666e4f081c,
    0x30c58e69be, 0x17469dacd0, 0xb21a54224, 0x5556a1e00, 0x28f62cf25, 0x13b15d2b3, 0x97b4d4fd, 0x4924ca8d,
    0x234f84de, 0x111116e7,
};

/* |B(2k)| / (2k (2k - 1)), from k = 1 */
static const u64 stirling_terms[] = {
    TOP_BIT / 12, TOP_BIT / 360, TOP_BIT / 1260, TOP_BIT / 1680, TOP_BIT / 1188, TOP_BIT / 360360 * 691, TOP_BIT / 156,
};

/* For |x| < 16, Gamma(x) is e to the result, times or over the factor. */
static wide small_gamma(wide x, wide *factor)
{
    int n;
    wide t = split_whole(x, &n), product = ONE;
    for (int k = n < 2 ? n : 2; k < (n < 2 ? 2 : n); k++)
        product = multiply(product, add(t, from_int(k)));
    *factor = product;
    return multiply(t, add(ONE_MINUS_EULER, multiply(t, series(negated(t), zeta_terms, COUNT_OF(zeta_terms), 1))));
}

/* Whether small_gamma's factor divides, and does not multiply. */
INLINE int is_below_two(wide x) { return x.sign || is_smaller(x, WIDE(3ull << 62, 0)); }

/* ln Gamma(x) less (x - 1/2) ln x - x + ln sqrt(2 pi) */
static wide stirling_tail(wide x)
{
    wide inverse = divide(ONE, x);
    return multiply(inverse, series(negated(multiply(inverse, inverse)), stirling_terms, COUNT_OF(stirling_terms), 1));
}

/* Gamma(x) * Gamma(-x) */
static wide reflection(wide x)
{
    int n;
    wide sine = __trax_wide_sin(multiply(PI, split_whole(x, &n)));
    return divide(n & 1 ? PI : negated(PI), multiply(x, sine));
}

static int is_pole(wide x) { return is_zero(x) || (x.sign && is_zero(split_whole(x, &(int){0}))); }

static wide wide_tgamma(wide x)
{
    if (is_pole(x))
        return is_zero(x) ? signed_by(UNBOUNDED, x.sign) : UNDEFINED;
    if (x.exponent < STIRLING_EXPONENT) {
        wide factor, value = __trax_wide_exp(small_gamma(x, &factor), ZERO);
        return is_below_two(x) ? divide(value, factor) : multiply(value, factor);
    }
    wide a = absolute(x), value = UNBOUNDED;
    if (x.exponent < OVERFLOW_EXPONENT) {
        value = multiply(ROOT_TWO_PI, __trax_wide_exp(negated(a), stirling_tail(a)));
        value = multiply(value, __trax_wide_pow(a, subtract(a, POWER_OF_TWO(-1))));
    }
    return x.sign ? divide(reflection(x), value) : value;
}

static wide wide_lgamma(wide x)
{
    if (is_pole(x))
        return UNBOUNDED;
    if (x.exponent < STIRLING_EXPONENT) {
        wide factor, power = small_gamma(x, &factor), logarithm = __trax_wide_log(absolute(factor));
        return is_below_two(x) ? subtract(power, logarithm) : add(power, logarithm);
    }
    wide a = absolute(x), value = add(__trax_wide_log(ROOT_TWO_PI), stirling_tail(a));
    value = add(subtract(value, a), multiply(subtract(a, POWER_OF_TWO(-1)), __trax_wide_log(a)));
    return x.sign ? subtract(__trax_wide_log(absolute(reflection(x))), value) : value;
}

PUBLIC double tgamma(double x) { return OF_DOUBLE(wide_tgamma, x); }
PUBLIC double lgamma(double x) { return x == 1 ? 0 : OF_DOUBLE(wide_lgamma, x); }
PUBLIC float tgammaf(float x) { return OF_FLOAT(wide_tgamma, x); }
PUBLIC float lgammaf(float x) { return x == 1 ? 0 : OF_FLOAT(wide_lgamma, x); }
