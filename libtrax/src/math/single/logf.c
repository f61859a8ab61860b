/* Logarithms and the inverse hyperbolic functions. */
#include "single.h"

/* ln x = power * ln 2 + f + tail, where f is exact and the tail is small beside it. */
struct logarithm {
    float power, f, tail;
};

INLINE float outside_domain(float x)
{
    if (!(x <= 0))
        return x;
    errno = x == 0 ? ERANGE : EDOM;
    return x == 0 ? -__builtin_inff() : NOT_A_NUMBER;
}

/* Of x / 2^lift, where x is positive and normal. */
INLINE struct logarithm analyse(float x, int lift)
{
    int power;
    float f = split_power(x, 0x1.6a09e6p-1f, &power) - 1, z = f * f;
    float rest = polynomial7(f, -0x1.00021p-2f, 0x1.999fe4p-3f, -0x1.548226p-3f, 0x1.22ee48p-3f,
                             -0x1.0ced96p-3f, 0x1.0478d6p-3f, -0x1.399f96p-4f);
    return (struct logarithm){power - lift, f, z * -0x1.fffffep-2f + z * (0x1.555554p-2f * f + z * rest)};
}

INLINE float natural(struct logarithm parts, float correction)
{
    return parts.power * 0x1.63p-1f +
           (parts.f + (parts.tail + (parts.power * -0x1.bd0106p-13f + correction)));
}

/* Makes a subnormal normal. False if the logarithm is not finite. */
INLINE int admit(float *x, int *lift)
{
    *lift = 0;
    if (USUALLY(is_positive_normal(*x)))
        return 1;
    *lift = FRACTION_BITS;
    *x *= power_of_two(FRACTION_BITS);
    return is_positive_normal(*x);
}

/* The base's logarithms of 2 and e come in two parts each, so that the largest products are exact. */
INLINE float in_base(float x, float two_high, float two_low, float e_high, float e_low)
{
    int lift;
    if (!admit(&x, &lift))
        return outside_domain(x);
    struct logarithm parts = analyse(x, lift);
    float high = leading(parts.f);
    float low = parts.power * two_low + high * e_low + (parts.f - high + parts.tail) * (e_high + e_low);
    return parts.power * two_high + high * e_high + low;
}

PUBLIC float logf(float x)
{
    int lift;
    return admit(&x, &lift) ? natural(analyse(x, lift), -0.0f) : outside_domain(x);
}

PUBLIC float log2f(float x) { return in_base(x, 1, 0, 0x1.716p0f, -0x1.7135a8p-13f); }
PUBLIC float log10f(float x)
{
    return in_base(x, 0x1.348p-2f, -0x1.f657bp-13f, 0x1.bc8p-2f, 0x1.bd8a94p-13f);
}

PUBLIC float log1pf(float x)
{
    float sum = 1 + x;
    if (RARELY(!is_positive_normal(sum)))
        return outside_domain(sum);
    return sum == 1 ? x : natural(analyse(sum, 0), (x - (sum - 1)) / sum);
}

/* ln(x + sqrt(x^2 + offset)), where x is at least 3/4. */
static float outer_area(float x, float offset)
{
    if (RARELY(!is_below(x, 0x1p13f)))
        return is_positive_normal(x) ? natural(analyse(x, -1), -0.0f) : x;
    float root = __builtin_sqrtf(x * x + offset), sum = x + root;
    return natural(analyse(sum, 0), (x - (sum - root)) / sum);
}

PUBLIC float asinhf(float x)
{
    float a = absolute(x), z = a * a;
    if (!(a < 0.75f))
        return flipped(outer_area(a, 1), sign_of(to_bits(x)));
    float tail = polynomial7(z, -0x1.555554p-3f, 0x1.333212p-4f, -0x1.6d753cp-5f, 0x1.ec0a8ep-6f,
                             -0x1.4ed118p-6f, 0x1.7758cap-7f, -0x1.cc8e42p-9f);
    return flipped(a + a * z * tail, sign_of(to_bits(x)));
}

PUBLIC float acoshf(float x)
{
    if (!(x < 2))
        return outer_area(x, -1);
    float t = x - 1, root = __builtin_sqrtf(t + t);
    if (RARELY(t < 0))
        errno = EDOM;
    float tail = polynomial7(t, -0x1.555554p-4f, 0x1.33329p-6f, -0x1.6d8d4p-8f, 0x1.edb4f2p-10f,
                             -0x1.5572dep-11f, 0x1.8f87b2p-13f, -0x1.072b1ap-15f);
    return root + root * (t * tail);
}

PUBLIC float atanhf(float x)
{
    float a = absolute(x), z = a * a;
    if (!(a < 0.5f)) {
        float ratio = (1 + a) / (1 - a);
        if (RARELY(!is_positive_normal(ratio)))
            return flipped(checked(a > 1 ? NOT_A_NUMBER : ratio, x, x), sign_of(to_bits(x)));
        a = 0.5f * natural(analyse(ratio, 0), -0.0f);
        return flipped(a, sign_of(to_bits(x)));
    }
    float tail = polynomial7(z, 0x1.555556p-2f, 0x1.999964p-3f, 0x1.249fc4p-3f, 0x1.c4a45ap-4f,
                             0x1.8f7082p-4f, 0x1.4f2f8ep-5f, 0x1.4015d6p-3f);
    return x + x * z * tail;
}
