/* What the float functions share. Their tables are small, since the local store is, and each polynomial is
   split so that its halves overlap in the pipeline. tests/tools/math_constants.py derives the constants. */
#pragma once
#define WIDTH 32
#include "../../../../runtime/float/ieee.h"
#include "../../library.h"
#include "../errors.h"

/* For a rare path. It is not static, so it saves the registers that it needs, and the usual path does not. */
#define APART __attribute__((noinline))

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

/* In magnitude, and never for a NaN. An integer comparison is part of its branch, and a float one is not. */
INLINE int is_below(float x, float limit) { return (int)magnitude_of(to_bits(x)) < (int)to_bits(limit); }

INLINE int is_positive_normal(float x) { return to_bits(x) - HIDDEN_BIT < INFINITE - HIDDEN_BIT; }

/* x as 2^power * m, with m from `least` to twice that. x is positive and normal. */
INLINE float split_power(float x, float least, int *power)
{
    int above = to_bits(x) - to_bits(least);
    *power = above >> FRACTION_BITS;
    return from_bits(to_bits(least) + (above & (HIDDEN_BIT - 1)));
}
