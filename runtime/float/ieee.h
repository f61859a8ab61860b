/* One IEEE 754 format, chosen by defining WIDTH as 32 or 64. Code written on this serves both precisions. */
#pragma once
#include "../words.h"

#if WIDTH == 64
typedef double real;
typedef u64 bits;
#define FRACTION_BITS 52
#define BIAS 1023
#define leading_zeros __builtin_clzll
#define pack_extreme __trax_pack_double
#else
typedef float real;
typedef u32 bits;
#define FRACTION_BITS 23
#define BIAS 127
#define leading_zeros __builtin_clz
#define pack_extreme __trax_pack_float
#endif

#define MAX_EXPONENT (2 * BIAS + 1)
#define SIGN_BIT ((bits)1 << (WIDTH - 1))
#define HIDDEN_BIT ((bits)1 << FRACTION_BITS)
#define QUIET_BIT (HIDDEN_BIT >> 1)
#define INFINITE (SIGN_BIT - HIDDEN_BIT)
#define INVALID (SIGN_BIT | INFINITE | QUIET_BIT) /* the NaN that the machine's own units make */

union real_bits {
    real value;
    bits pattern;
};

INLINE bits to_bits(real x) { return (union real_bits){.value = x}.pattern; }
INLINE real from_bits(bits x) { return (union real_bits){.pattern = x}.value; }

INLINE u32 top_word(bits x) { return x >> (WIDTH - 32); }

/* A sign travels as the top bit of a word. */
INLINE u32 sign_of(bits x) { return top_word(x) & 0x80000000; }
INLINE real with_sign(u32 sign, bits x) { return from_bits((bits)sign << (WIDTH - 32) | x); }
INLINE bits magnitude_of(bits x) { return x & ~SIGN_BIT; }
INLINE int exponent_of(bits x) { return (int)(x >> FRACTION_BITS) & MAX_EXPONENT; }
INLINE bits significand_of(bits x) { return (x & (HIDDEN_BIT - 1)) | HIDDEN_BIT; }
INLINE int is_nan(bits x) { return magnitude_of(x) > INFINITE; }
INLINE int is_normal_exponent(int exponent) { return (u32)exponent - 1 < MAX_EXPONENT - 1; }
INLINE real first_nan(bits a, bits b) { return from_bits((is_nan(a) ? a : b) | QUIET_BIT); }
