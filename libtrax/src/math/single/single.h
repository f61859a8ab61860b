/* What the float functions share. They use the machine's float units and no tables to speak of, and split
   each polynomial so that its halves overlap in the pipeline. tests/tools/math_constants.py derives the
   constants. */
#pragma once
#define WIDTH 32
#include "../../../../runtime/float/format.h"
#include "../../library.h"

#define ONE_BITS 0x3f800000
#define NOT_A_NUMBER from_bits(INVALID)

/* Added to a number below 2^22, this rounds it to a whole one, which is then in the sum's low bits. */
#define ROUNDER 0x1.8p23f

INLINE float absolute(float x) { return from_bits(magnitude_of(to_bits(x))); }
INLINE float flipped(float x, u32 sign) { return from_bits(to_bits(x) ^ sign); }
INLINE float power_of_two(int power) { return from_bits(ONE_BITS + (power << FRACTION_BITS)); }

/* The leading 12 bits, so that the product of two is exact. */
INLINE float leading(float x) { return from_bits(to_bits(x) & -0x1000); }

INLINE float polynomial3(float x, float c0, float c1, float c2) { return c0 + c1 * x + c2 * (x * x); }

INLINE float polynomial5(float x, float c0, float c1, float c2, float c3, float c4)
{
    return c0 + c1 * x + x * x * polynomial3(x, c2, c3, c4);
}

INLINE float polynomial7(float x, float c0, float c1, float c2, float c3, float c4, float c5, float c6)
{
    float square = x * x;
    return c0 + (c1 * x + square * (c2 + c3 * x) + square * square * polynomial3(x, c4, c5, c6));
}

/* x * 2^power for x near 1. A result that may not be normal takes two steps, and only the last rounds. */
INLINE float scaled(float x, int power)
{
    if (RARELY((u32)(power + 125) > 250))
        return x * power_of_two(power >> 1) * power_of_two(power - (power >> 1));
    return from_bits(to_bits(x) + (power << FRACTION_BITS));
}

/* 2^r, where |r| is at most a half. */
INLINE float two_to_the(float r)
{
    float tail =
        polynomial5(r, 0x1.ebfbep-3f, 0x1.c6af6cp-5f, 0x1.3b2a54p-7f, 0x1.5f089p-10f, 0x1.44138ap-13f);
    return 1 + (0x1.62e43p-1f * r + r * r * tail);
}

/* x as 2^power * m, with m from `least` to twice that. x is positive and finite. */
INLINE float split_power(float x, float least, int *power)
{
    int lift = 0;
    if (RARELY((int)to_bits(x) < (int)HIDDEN_BIT))
        x *= 0x1p23f, lift = 23;
    int above = to_bits(x) - to_bits(least);
    *power = (above >> FRACTION_BITS) - lift;
    return from_bits(to_bits(least) + (above & (HIDDEN_BIT - 1)));
}
