/* Powers of two and of e: a table has the nearest sixteenth of a power of two, and a polynomial the rest. */
#pragma once
#include "single.h"

#define STEP_ROUNDER (ROUNDER / 16)
#define LOG2_E 0x1.715476p0f
#define LN2_HIGH 0x1.63p-1f
#define LN2_LOW -0x1.bd0106p-13f

extern const u32 __trax_sixteenths[16];

/* 2^(shifted - STEP_ROUNDER) * (1 + excess) */
struct power {
    float shifted, excess;
};

/* Each takes its exponent as a sum. A second part of -0 costs nothing. */
INLINE struct power of_two(float high, float low)
{
    float shifted = high + low + STEP_ROUNDER, r = high - (shifted - STEP_ROUNDER) + low;
    return (struct power){shifted, 0x1.62e43p-1f * r + r * r * (0x1.ebff94p-3f + 0x1.c6b29cp-5f * r)};
}

INLINE struct power of_e(float high, float low)
{
    float shifted = (high + low) * LOG2_E + STEP_ROUNDER, steps = shifted - STEP_ROUNDER;
    float r = high - steps * LN2_HIGH + (low - steps * LN2_LOW);
    return (struct power){shifted, r + r * r * (0x1.00014ap-1f + 0x1.55565cp-3f * r)};
}

INLINE float step_of(struct power x)
{
    u32 n = to_bits(x.shifted);
    return from_bits(__trax_sixteenths[n & 15] + (n << (FRACTION_BITS - 4)));
}

/* From 2^-120 to 2^120. */
INLINE float moderate_value(struct power x) { return step_of(x) + step_of(x) * x.excess; }

/* From 2^-200 to 2^200, and times a factor: it may overflow or be subnormal. */
INLINE float any_value(struct power x, float factor)
{
    int lift = x.shifted < STEP_ROUNDER ? 80 : -80;
    return moderate_value((struct power){x.shifted + lift, x.excess}) * (power_of_two(-lift) * factor);
}
