/* Sine, cosine and tangent. */
#include "single.h"

/* An angle: quadrant * pi/2 + high + low, where |high| is at most about pi/4 and low is far less than 1. */
struct angle {
    int quadrant;
    float high, low;
};

void __trax_reduce_float(float x, int *quadrant, float *high, float *low);

/* Below this, the products with the first three parts of pi/2 are exact. */
INLINE int is_moderate(float x) { return (int)magnitude_of(to_bits(x)) < (int)to_bits(3000); }

INLINE struct angle reduce_moderate(float x)
{
    float shifted = x * 0x1.45f306p-1f + ROUNDER, k = shifted - ROUNDER;
    float exact = x - k * 0x1.922p0f - k * -0x1.2cp-18f, third = k * 0x1.11p-26f, high = exact - third;
    return (struct angle){to_bits(shifted), high, exact - high - third - k * 0x1.68c234p-39f};
}

INLINE struct angle reduce_large(float x)
{
    struct angle angle;
    __trax_reduce_float(x, &angle.quadrant, &angle.high, &angle.low);
    return angle;
}

INLINE float sine(struct angle angle, int quarter_turns)
{
    float r = angle.high, z = r * r, value;
    int quadrant = angle.quadrant + quarter_turns;
    if (quadrant & 1)
        value = 1 - (0.5f * z + r * angle.low -
                     z * z * polynomial3(z, 0x1.555554p-5f, -0x1.6c12c8p-10f, 0x1.9bd314p-16f));
    else
        value = r + (angle.low + r * z * polynomial3(z, -0x1.555552p-3f, 0x1.110c1cp-7f, -0x1.9ac2cap-13f));
    return flipped(value, (u32)quadrant << 30 & SIGN_BIT);
}

static float tangent(int quadrant, float high, float low)
{
    float r = high + low, z = r * r;
    low += high - r;
    if (quadrant & 1) {
        float inverse = 1 / r;
        float tail =
            polynomial5(z, 0x1.555556p-2f, 0x1.6c169ap-6f, 0x1.15766ep-9f, 0x1.b77566p-13f, 0x1.a536fep-16f);
        return r * tail + low * inverse * inverse - inverse;
    }
    float tail = polynomial7(z, 0x1.555556p-2f, 0x1.111082p-3f, 0x1.ba5454p-5f, 0x1.622278p-6f,
                             0x1.472e32p-7f, 0x1.2d47f6p-10f, 0x1.fa85d8p-9f);
    return r + (low + low * z + r * z * tail);
}

/* These stand apart so that the usual path needs no stack frame. */
__attribute__((noinline)) static float large_sine(float x, int quarter_turns)
{
    return sine(reduce_large(x), quarter_turns);
}

__attribute__((noinline)) static float large_tangent(float x)
{
    struct angle angle = reduce_large(x);
    return tangent(angle.quadrant, angle.high, angle.low);
}

PUBLIC float sinf(float x)
{
    if (RARELY(!is_moderate(x)))
        return large_sine(x, 0);
    return x == 0 ? x : sine(reduce_moderate(x), 0);
}

PUBLIC float cosf(float x)
{
    if (RARELY(!is_moderate(x)))
        return large_sine(x, 1);
    return sine(reduce_moderate(x), 1);
}

PUBLIC float tanf(float x)
{
    if (RARELY(!is_moderate(x)))
        return large_tangent(x);
    struct angle angle = reduce_moderate(x);
    return x == 0 ? x : tangent(angle.quadrant, angle.high, angle.low);
}

PUBLIC void sincosf(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
