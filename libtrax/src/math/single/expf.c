/* Exponentials and the hyperbolic functions. */
#include "single.h"

/* x = k ln 2 + r, where |r| is at most half of ln 2. Returns r. */
INLINE float reduce(float x, int *k)
{
    float shifted = x * 0x1.715476p0f + ROUNDER, whole = shifted - ROUNDER;
    *k = to_bits(shifted) - to_bits(ROUNDER);
    return x - whole * 0x1.63p-1f - whole * -0x1.bd0106p-13f;
}

/* e^r - 1 - r */
INLINE float excess(float r)
{
    return r * r * polynomial5(r, 0.5f, 0x1.5554d8p-3f, 0x1.555516p-5f, 0x1.12105cp-7f, 0x1.6d15f8p-10f);
}

/* For an argument far out of range, or NaN. */
INLINE float beyond(float x) { return x < 0 ? 0 : x * 0x1p127f; }

/* e^x * 2^power */
static float exponential(float x, int power)
{
    if (RARELY(!(absolute(x) < 128)))
        return beyond(x);
    int k;
    float r = reduce(x, &k);
    return scaled(1 + (r + excess(r)), k + power);
}

PUBLIC float expf(float x) { return exponential(x, 0); }

PUBLIC float exp2f(float x)
{
    if (RARELY(!(absolute(x) < 192)))
        return beyond(x);
    float shifted = x + ROUNDER;
    return scaled(two_to_the(x - (shifted - ROUNDER)), to_bits(shifted) - to_bits(ROUNDER));
}

PUBLIC float expm1f(float x)
{
    if (absolute(x) < 0.7f) {
        float tail = polynomial7(x, 0.5f, 0x1.55555ap-3f, 0x1.555558p-5f, 0x1.110c2cp-7f, 0x1.6c12d8p-10f,
                                 0x1.a515bep-13f, 0x1.a415a6p-16f);
        return x == 0 ? x : x + x * x * tail;
    }
    if (!(absolute(x) < 16))
        return exponential(x, 0) - 1;
    int k;
    float r = reduce(x, &k), scale = power_of_two(k);
    return scale - 1 + scale * (r + excess(r));
}

PUBLIC float coshf(float x)
{
    float half = exponential(absolute(x), -1);
    return half + 0.25f / half;
}

PUBLIC float sinhf(float x)
{
    float z = x * x;
    if (z < 4)
        return x + x * z *
                       polynomial5(z, 0x1.555556p-3f, 0x1.111108p-7f, 0x1.a01e84p-13f, 0x1.71150cp-19f,
                                   0x1.cada2ep-26f);
    float half = exponential(absolute(x), -1);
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
        a = 1 - 2 / (exponential(a + a, 0) + 1);
    return flipped(a, sign_of(to_bits(x)));
}
