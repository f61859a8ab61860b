/* Exponentials and the hyperbolic functions. */
#include "exponential.h"

/* For an argument far out of range, or NaN. */
INLINE float beyond(float x) { return x < 0 ? 0 : x * 0x1p127f; }

enum errors { IGNORED, REPORTED };

/* e^x times a power of two that is near 1. */
INLINE float exponential(float x, float factor, enum errors errors)
{
    if (RARELY(!is_below(x, 80))) {
        float value = is_below(x, 128) ? any_value(of_e(x, -0.0f), factor) : beyond(x);
        return errors == REPORTED && is_finite(x) ? in_range(value) : value;
    }
    return moderate_value(of_e(x, -0.0f)) * factor;
}

PUBLIC float expf(float x) { return exponential(x, 1, REPORTED); }

PUBLIC float exp2f(float x)
{
    if (RARELY(!is_below(x, 120))) {
        float value = is_below(x, 192) ? any_value(of_two(x, -0.0f), 1) : beyond(x);
        return is_finite(x) ? in_range(value) : value;
    }
    return moderate_value(of_two(x, -0.0f));
}

PUBLIC float expm1f(float x)
{
    if (absolute(x) < 0.7f) {
        float tail = polynomial7(x, 0.5f, 0x1.55555ap-3f, 0x1.555558p-5f, 0x1.110c2cp-7f, 0x1.6c12d8p-10f,
                                 0x1.a515bep-13f, 0x1.a415a6p-16f);
        return x == 0 ? x : x + x * x * tail;
    }
    if (!is_below(x, 16))
        return x < -20 ? -1 : exponential(x, 1, REPORTED) - 1;
    struct power power = of_e(x, -0.0f);
    return step_of(power) - 1 + step_of(power) * power.excess;
}

PUBLIC float coshf(float x)
{
    float half = exponential(absolute(x), 0.5f, REPORTED);
    return half + 0.25f / half;
}

PUBLIC float sinhf(float x)
{
    float z = x * x;
    if (z < 4)
        return x + x * z *
                       polynomial5(z, 0x1.555556p-3f, 0x1.111108p-7f, 0x1.a01e84p-13f, 0x1.71150cp-19f,
                                   0x1.cada2ep-26f);
    float half = exponential(absolute(x), 0.5f, REPORTED);
    return flipped(half - 0.25f / half, sign_of(to_bits(x)));
}

PUBLIC float tanhf(float x)
{
    float a = absolute(x), z = a * a;
    if (a < 0.75f)
        a += a * z *
             (-0x1.555554p-2f + z * polynomial5(z, 0x1.111042p-3f, -0x1.b9d7aep-5f, 0x1.622538p-6f,
                                                -0x1.03f99ap-7f, 0x1.f4908ap-10f));
    else
        a = 1 - 2 / (exponential(a + a, 1, IGNORED) + 1);
    return flipped(a, sign_of(to_bits(x)));
}
