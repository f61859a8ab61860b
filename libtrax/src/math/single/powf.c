/* x^y = 2^(y log2 x). The product reaches 150, so the logarithm needs 32 bits, and is kept in two parts. */
#include "exponential.h"

#define TWO_LOG2_E_HIGH 0x1.716p1f
#define TWO_LOG2_E_LOW -0x1.7135a8p-12f

/* log2(n / 8) for n from 6, in two parts. */
static const float known_logarithms[][2] = {
    {-0x1.a9p-2f, 0x1.a39fbep-20f}, {-0x1.8a9p-3f, 0x1.9fd502p-17f},  {0, 0},
    {0x1.5cp-3f, 0x1.a39fbep-19f},  {0x1.49a8p-2f, -0x1.ed0cbap-20f}, {0x1.d678p-2f, -0x1.60fe68p-17f},
    {0x1.2b8p-1f, 0x1.a39fbep-20f},
};

/* With c the nearest eighth, log2(m / c) = 2 log2(e) atanh(s), where s = (m - c) / (m + c). */
INLINE float logarithm(float x, int lift, float *low)
{
    int power;
    float m = split_power(x, 0.75f, &power), shifted = m + ROUNDER / 8, c = shifted - ROUNDER / 8;
    const float *known = known_logarithms[to_bits(shifted) - to_bits(ROUNDER / 8) - 6];
    float f = m - c, inverse = 1 / (m + c), s = f * inverse, z = s * s, s_high = leading(s);
    float s_low = (f - s_high * (c + c) - s_high * leading(f) - s_high * (f - leading(f))) * inverse;
    float base = power - lift + known[0], first = TWO_LOG2_E_HIGH * s_high;
    float rest = known[1] + TWO_LOG2_E_LOW * s_high + s * z * (0x1.ec7098p-1f + z * 0x1.27d824p-1f);
    float high = leading(base + first + rest);
    *low = base - high + first + (rest + (TWO_LOG2_E_HIGH + TWO_LOG2_E_LOW) * s_low);
    return high;
}

/* (x / 2^lift)^y, where x is positive and normal, and y is finite. */
INLINE float power_of_normal(float x, int lift, float y)
{
    float low, high = logarithm(x, lift, &low);
    low = (y - leading(y)) * high + y * low;
    high *= leading(y);
    if (RARELY(!is_below(high, 119)))
        return in_range(is_below(high, 192) ? any_value(of_two(high, low), 1)
                        : high < 0          ? 0
                                            : __builtin_inff());
    return moderate_value(of_two(high, low));
}

APART float __trax_unusual_power(float x, float y)
{
    if (x == 1 || y == 0)
        return 1;
    if (x != x || y != y)
        return x + y;
    int whole = is_below(y, 0x1p24f) ? (int)y : 0, is_whole = !is_below(y, 0x1p24f) || whole == y;
    u32 sign = is_whole && whole & 1 ? sign_of(to_bits(x)) : 0;
    float size = absolute(x);
    if (size == 0 || to_bits(size) == INFINITE || to_bits(absolute(y)) == INFINITE)
        return size == 1 ? 1 : checked(with_sign(sign, (size < 1) == (y < 0) ? INFINITE : 0), x, y);
    if (x < 0 && !is_whole) {
        errno = EDOM;
        return NOT_A_NUMBER;
    }
    int lift = is_positive_normal(size) ? 0 : FRACTION_BITS;
    return flipped(power_of_normal(size * power_of_two(lift), lift, y), sign);
}

PUBLIC float powf(float x, float y)
{
    if (y == 2)
        return checked(x * x, x, y);
    if (RARELY(!is_positive_normal(x) || !is_below(y, __builtin_inff())))
        return !to_bits(x) && y > 0 ? 0 : __trax_unusual_power(x, y); /* shading often raises zero */
    return power_of_normal(x, 0, y);
}
