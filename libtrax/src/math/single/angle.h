/* Reducing an angle by quarter turns. */
#pragma once
#include "single.h"

/* quadrant * pi/2 + high + low + lost, where |high| is at most about pi/4, and |low| is under 2^-24. What
   `high` lost to rounding matters only to the tangent. */
struct angle {
    int quadrant;
    float high, low, lost;
};

void __trax_reduce_float(float x, struct angle *angle);

/* Below this, the products with the first three parts of pi/2 are exact. */
INLINE int is_moderate(float x) { return is_below(x, 3000); }

/* The parts are all positive, which keeps the sign of a zero. */
INLINE struct angle reduce_moderate(float x)
{
    float shifted = x * 0x1.45f306p-1f + ROUNDER, k = shifted - ROUNDER;
    float exact = x - k * 0x1.92p0f - k * 0x1.fb5p-12f, third = k * 0x1.11p-26f, high = exact - third;
    return (struct angle){to_bits(shifted), high, k * -0x1.68c234p-39f, exact - high - third};
}

INLINE struct angle reduce_large(float x)
{
    struct angle angle;
    __trax_reduce_float(x, &angle);
    return angle;
}
