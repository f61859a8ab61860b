/* Logarithms. */
#include "single.h"

/* ln x = power * ln 2 + f + tail, where f is exact and the tail is small beside it. */
struct logarithm {
    float power, f, tail;
};

INLINE int is_in_domain(float x) { return to_bits(x) - 1 < INFINITE - 1; }
INLINE float outside_domain(float x) { return x == 0 ? -__builtin_inff() : x < 0 ? NOT_A_NUMBER : x; }

INLINE struct logarithm analyse(float x)
{
    int power;
    float f = split_power(x, 0x1.6a09e6p-1f, &power) - 1, z = f * f;
    float rest = polynomial7(f, -0x1.00021p-2f, 0x1.999fe4p-3f, -0x1.548226p-3f, 0x1.22ee48p-3f,
                             -0x1.0ced96p-3f, 0x1.0478d6p-3f, -0x1.399f96p-4f);
    return (struct logarithm){power, f, z * -0x1.fffffep-2f + z * (0x1.555554p-2f * f + z * rest)};
}

INLINE float natural(struct logarithm parts, float correction)
{
    return parts.power * 0x1.63p-1f +
           (parts.f + (parts.tail + (parts.power * -0x1.bd0106p-13f + correction)));
}

/* The base's logarithms of 2 and e come in two parts each, so that the largest products are exact. */
static float in_base(float x, float two_high, float two_low, float e_high, float e_low)
{
    if (RARELY(!is_in_domain(x)))
        return outside_domain(x);
    struct logarithm parts = analyse(x);
    float high = leading(parts.f);
    float low = parts.power * two_low + high * e_low + (parts.f - high + parts.tail) * (e_high + e_low);
    return parts.power * two_high + high * e_high + low;
}

PUBLIC float logf(float x) { return RARELY(!is_in_domain(x)) ? outside_domain(x) : natural(analyse(x), 0); }
PUBLIC float log2f(float x) { return in_base(x, 1, 0, 0x1.716p0f, -0x1.7135a8p-13f); }
PUBLIC float log10f(float x)
{
    return in_base(x, 0x1.348p-2f, -0x1.f657bp-13f, 0x1.bc8p-2f, 0x1.bd8a94p-13f);
}

PUBLIC float log1pf(float x)
{
    float sum = 1 + x;
    if (RARELY(!is_in_domain(sum)))
        return outside_domain(sum);
    return sum == 1 ? x : natural(analyse(sum), (x - (sum - 1)) / sum);
}
