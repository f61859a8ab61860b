/* Numbers with 64-bit significands, in integer arithmetic. The double functions are computed in these, whose
   eleven spare bits absorb every error but the last rounding, and so are the rarer float functions.

   Zero and infinity are just very small and very large numbers, so most limits need no special case.
   tests/tools/math_constants.py derives the constants. */
#pragma once
#include "../../library.h"

/* significand * 2^(exponent - 63). The significand's top bit is set, unless it is 0, which is NaN. */
typedef struct {
    u64 significand;
    int exponent;
    u32 sign; /* the top bit */
} wide;

enum { FAR_EXPONENT = 1 << 20 };

#define TOP_BIT (1ull << 63)
#define WIDE(significand, exponent) ((wide){significand, exponent, 0})
#define POWER_OF_TWO(power) WIDE(TOP_BIT, power)
#define ZERO POWER_OF_TWO(-FAR_EXPONENT)
#define ONE POWER_OF_TWO(0)
#define UNBOUNDED POWER_OF_TWO(FAR_EXPONENT)
#define UNDEFINED WIDE(0, 0)
#define PI WIDE(0xc90fdaa22168c235, 1)

INLINE int is_zero(wide x) { return x.exponent < -FAR_EXPONENT / 4; }
INLINE int is_unbounded(wide x) { return x.exponent > FAR_EXPONENT / 4; }
INLINE wide scaled(wide x, int power) { return (wide){x.significand, x.exponent + power, x.sign}; }
INLINE wide signed_by(wide x, u32 sign) { return (wide){x.significand, x.exponent, sign}; }
INLINE wide negated(wide x) { return signed_by(x, x.sign ^ 0x80000000); }
INLINE wide absolute(wide x) { return signed_by(x, 0); }
INLINE wide shortened(wide x, int kept)
{
    return (wide){x.significand & -(TOP_BIT >> (kept - 1)), x.exponent, x.sign};
}

INLINE int is_smaller(wide a, wide b) /* in magnitude */
{
    return a.exponent < b.exponent || (a.exponent == b.exponent && a.significand < b.significand);
}

/* Arithmetic is exact when the result fits, and otherwise truncates. Division and roots keep 61 bits. */
#define make __trax_wide_make
#define add __trax_wide_add
#define multiply __trax_wide_multiply
#define divide __trax_wide_divide
#define root __trax_wide_root
#define high_product __trax_high_product
wide make(u32 sign, u64 integer, int power); /* integer * 2^power */
wide add(wide a, wide b), multiply(wide a, wide b), divide(wide a, wide b), root(wide x);
u64 high_product(u64 a, u64 b);

INLINE wide subtract(wide a, wide b) { return add(a, negated(b)); }
INLINE wide from_int(int n) { return make(n & 0x80000000, n < 0 ? -n : n, 0); }

/* x less the nearest whole number, whose low bits are stored. */
#define split_whole __trax_wide_split_whole
wide split_whole(wide x, int *whole);

/* The sum of terms[i * stride] * x^i, for |x| < 1. Terms are in units of 2^-63, and sums stay below 2. */
#define series __trax_wide_series
wide series(wide x, const u64 *terms, int count, int stride);
extern const u64 __trax_inverse_factorials[], __trax_inverse_odds[];

wide __trax_from_double(double x), __trax_from_float(float x);
double __trax_to_double(wide x);
float __trax_to_float(wide x);

/* These round the result of a function of x, or of x and y, and set errno if need be. */
double __trax_double_result(wide result, double x), __trax_binary_result(wide result, double x, double y);
float __trax_float_result(wide result, float x);

/* A function of a wide number, applied to a double or a float. It is not called for a NaN. */
#define OF_DOUBLE(function, x) (x != x ? x : __trax_double_result(function(__trax_from_double(x)), x))
#define OF_FLOAT(function, x) (x != x ? x : __trax_float_result(function(__trax_from_float(x)), x))

/* What one file of functions needs from another. The exponential's argument is a sum, for more precision. */
wide __trax_wide_exp(wide high, wide low), __trax_wide_expm1(wide x);
wide __trax_wide_log(wide x), __trax_wide_log1p(wide x), __trax_wide_pow(wide x, wide y);
wide __trax_wide_sin(wide x), __trax_wide_reduce(wide x, int *quadrant);
