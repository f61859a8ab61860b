/* A magnitude between unpacking and rounding. */
#pragma once
#include "ieee.h"

typedef struct {
    int exponent;     /* biased, and of any size */
    bits significand; /* once normalised, its highest one is HIDDEN_BIT */
    u32 rest;         /* the bits below it; a low one stands for any that were lost */
} unpacked;

INLINE unpacked unpack_normal(bits x) { return (unpacked){exponent_of(x), significand_of(x), 0}; }

/* The significand is not zero, and nothing is in the rest. */
INLINE unpacked normalised(int exponent, bits significand)
{
    int shift = leading_zeros(significand) - (WIDTH - 1 - FRACTION_BITS);
    return (unpacked){exponent - shift, significand << shift, 0};
}

/* Any finite number but zero. */
INLINE unpacked unpack(bits x) { return exponent_of(x) ? unpack_normal(x) : normalised(1, magnitude_of(x)); }

INLINE unpacked shifted_left(unpacked x)
{
    return (unpacked){x.exponent - 1, (x.significand + x.significand) | x.rest >> 31, x.rest << 1};
}

INLINE unpacked shifted_right(unpacked x)
{
    return (unpacked){x.exponent + 1, x.significand >> 1,
                      (u32)x.significand << 31 | x.rest >> 1 | (x.rest & 1)};
}

/* To nearest, with ties to even. The hidden bit and any carry out of the significand add to the exponent. */
INLINE real pack_normal(u32 sign, unpacked x)
{
    u32 up = (x.rest | ((u32)x.significand & 1)) > 0x80000000;
    return with_sign(sign, ((bits)(x.exponent - 1) << FRACTION_BITS) + x.significand + up);
}

real pack_extreme(u32 sign, int exponent, bits significand, u32 rest);

INLINE real pack(u32 sign, unpacked x)
{
    if (RARELY(!is_normal_exponent(x.exponent)))
        return pack_extreme(sign, x.exponent, x.significand, x.rest);
    return pack_normal(sign, x);
}

/* A 64-bit significand with its top bit set, cut to this format's. */
INLINE unpacked narrowed(int exponent, u64 significand)
{
    u64 lost = significand << (FRACTION_BITS + 1);
    return (unpacked){exponent, significand >> (63 - FRACTION_BITS), high_word(lost) | ((u32)lost != 0)};
}
