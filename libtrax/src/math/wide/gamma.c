/* The gamma function: from a series about 2 for small arguments, by Stirling's for large, and by reflection
   for large negative ones. */
#include "wide.h"

#define ONE_MINUS_EULER WIDE(0xd8773039049e70b6, -2)
#define ROOT_TWO_PI WIDE(0xa06c98ffb1382cb3, 1)

enum { STIRLING_EXPONENT = 4, OVERFLOW_EXPONENT = 8 };

/* (zeta(k) - 1) / k, from k = 2 */
static const u64 zeta_terms[] = {
    0x294699894c1f4c8c, 0x89f000d2abb0341, 0x2a264558fb0906d, 0xf2027e10c7af8c, 0x5eb75bab6db0bf,
    0x27158b857f1c10,   0x10b36af86396e9,  0x74ff531db4bf2,   0x3424f61e2facb,  0x178de5bd7c81f,
    0xac06e7733758,     0x4f2f258f3889,    0x24b2f473e695,    0x111b2eb76795,   0x803266f5918,
    0x3c4c01b27a0,      0x1c76bbb3f08,     0xd7ad365dfc,      0x666e4f081c,     0x30c58e69be,
    0x17469dacd0,       0xb21a54224,       0x5556a1e00,       0x28f62cf25,      0x13b15d2b3,
    0x97b4d4fd,         0x4924ca8d,        0x234f84de,        0x111116e7,
};

/* |B(2k)| / (2k (2k - 1)), from k = 1 */
static const u64 stirling_terms[] = {
    TOP_BIT / 12,   TOP_BIT / 360,          TOP_BIT / 1260, TOP_BIT / 1680,
    TOP_BIT / 1188, TOP_BIT / 360360 * 691, TOP_BIT / 156,
};

/* For |x| < 16, Gamma(x) is e to the result, times or over the factor. */
static wide small_gamma(wide x, wide *factor)
{
    int n;
    wide t = split_whole(x, &n), product = ONE;
    for (int k = n < 2 ? n : 2; k < (n < 2 ? 2 : n); k++)
        product = multiply(product, add(t, from_int(k)));
    *factor = product;
    return multiply(
        t, add(ONE_MINUS_EULER, multiply(t, series(negated(t), zeta_terms, COUNT_OF(zeta_terms), 1))));
}

/* Whether small_gamma's factor divides, and does not multiply. */
INLINE int is_below_two(wide x) { return x.sign || is_smaller(x, WIDE(3ull << 62, 0)); }

/* ln Gamma(x) less (x - 1/2) ln x - x + ln sqrt(2 pi) */
static wide stirling_tail(wide x)
{
    wide inverse = divide(ONE, x);
    return multiply(inverse,
                    series(negated(multiply(inverse, inverse)), stirling_terms, COUNT_OF(stirling_terms), 1));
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

/* How far each zero of lgamma from -2 to -16 is from a whole number, in units of 2^-128. */
static const u64 zero_distances[][2] = {
    {0x74ff92c01f0d82ab, 0xec9f315f1a0712c3}, {0x4097debc84dfe686, 0x6a5b4b9be15140b5},
    {0x24c1b793cb35efb8, 0xbe699ad3d9ba6545}, {0xb71d5707a035e8f, 0x2ba9ed6edc933cdf},
    {0xa139e16656030c3, 0x9f0b0de18112ac18},  {0x22a21644540caef, 0x2f55bf89677afe28},
    {0x21a95fc2db6432a, 0x4c56e595394decc7},  {0x5b429b82fca822, 0xb129d342ce12071c},
    {0x5ac9625f233b60, 0x7c2d96d16385cb87},   {0xd02251e4400c2, 0x9d949a3dc02de0c0},
    {0xcff7b7f87adf4, 0x482dcdb98782ab26},    {0x1a01fa98c3c35, 0x617d4add4f3562d1},
    {0x1a01459fc9f60, 0xcb3cec1cec857667},    {0x2e3bda17f003, 0x79b16a8b6da6181e},
    {0x2e3bb47d86d6, 0xd843fedc351deb7b},     {0x49f9420232f, 0x9d51885afab83963},
    {0x49f93bb9927, 0xb45d95e15441e031},      {0x6b99160e4c, 0x92532d5242e72fa6},
    {0x6b9915315d, 0x965a6ffea40e4bea},       {0x8f76c78c7, 0x821be533c2c36874},
    {0x8f76c7731, 0x567c0f0250f38792},        {0xb092309e, 0x80685a0038a82ab7},
    {0xb092309c, 0x6683dd1b903e370},          {0xc9cba54, 0x61e7b5c1f62ee892},
    {0xc9cba54, 0x5e94e75ec5718f75},          {0xd73f9f, 0x399fb10cfc8e0763},
    {0xd73f9f, 0x399bd0e420f85e9f},           {0xd73f9, 0xf399de0aed18d1b3},
};

/* Beside a negative zero the two logarithms cancel, so each is taken relative to its value at the zero. */
static wide lgamma_beside_zero(wide x)
{
    int n;
    wide t = split_whole(x, &n);
    const u64 *distance = zero_distances[-2 * n - 5 + (t.sign != 0)];
    wide zero = make(t.sign, distance[0], -64), below = make(t.sign, distance[1], -128);
    wide step = subtract(subtract(t, zero), below), value = ZERO, slope = ZERO, growth = ZERO;
    zero = add(zero, below);
    for (int k = COUNT_OF(zeta_terms); k >= 0; k--) {
        value = add(multiply(value, zero),
                    k ? make(k & 1 ? 0 : 1u << 31, zeta_terms[k - 1], -63) : ONE_MINUS_EULER);
        slope = add(multiply(slope, t), value);
    }
    for (int k = n; k < 2; k++)
        growth = add(growth, multiply(add(ONE, growth), divide(step, add(zero, from_int(k)))));
    return subtract(multiply(step, slope), __trax_wide_log1p(growth));
}

static wide precise_lgamma(wide x)
{
    wide value = wide_lgamma(x);
    return x.sign && x.exponent < STIRLING_EXPONENT && value.exponent < -5 ? lgamma_beside_zero(x) : value;
}

PUBLIC double tgamma(double x) { return OF_DOUBLE(wide_tgamma, x); }
PUBLIC double lgamma(double x) { return x == 1 ? 0 : OF_DOUBLE(precise_lgamma, x); }
PUBLIC float tgammaf(float x) { return OF_FLOAT(wide_tgamma, x); }
PUBLIC float lgammaf(float x) { return x == 1 ? 0 : OF_FLOAT(wide_lgamma, x); }
