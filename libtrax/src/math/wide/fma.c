/* Multiplying and adding with one rounding, in 128 bits. */
#include "wide.h"

/* (high + low / 2^64) * 2^(exponent - 63) */
struct term {
    u64 high, low;
    int exponent;
    u32 sign;
};

/* A low one stands for any bits that are lost. */
static void align(struct term *x, int exponent)
{
    for (; x->exponent < exponent && (x->high || x->low > 1); x->exponent++) {
        x->low = x->high << 63 | x->low >> 1 | (x->low & 1);
        x->high >>= 1;
    }
}

static void negate(struct term *x)
{
    x->high = ~x->high + !x->low;
    x->low = -x->low;
}

static wide fused(wide a, wide b, wide c)
{
    u64 high = high_product(a.significand, b.significand);
    struct term sum = {high, a.significand * b.significand, a.exponent + b.exponent + 1, a.sign ^ b.sign};
    struct term addend = {c.significand, 0, c.exponent, c.sign};
    /* Two spare bits hold a carry and a sign. */
    int exponent = (sum.exponent > c.exponent ? sum.exponent : c.exponent) + 2;
    align(&sum, exponent);
    align(&addend, exponent);
    if (addend.sign != sum.sign)
        negate(&addend);
    sum.low += addend.low;
    sum.high += addend.high + (sum.low < addend.low);
    if (sum.high & TOP_BIT)
        negate(&sum), sum.sign = addend.sign;
    if (!sum.high && !sum.low)
        return ZERO;
    for (; !(sum.high & TOP_BIT); exponent--) {
        sum.high = sum.high << 1 | sum.low >> 63;
        sum.low <<= 1;
    }
    return (wide){sum.high | (sum.low != 0), exponent, sum.sign};
}

/* With a zero or something not finite among the operands, there is at most one rounding anyway. */
#define RETURN_FUSED(widen, round)                                    \
    if (!__builtin_isfinite(x) || !__builtin_isfinite(y) || !x || !y) \
        return x * y + z;                                             \
    if (!__builtin_isfinite(z) || !z)                                 \
        return z ? z : x * y;                                         \
    return round(fused(widen(x), widen(y), widen(z)))

PUBLIC double fma(double x, double y, double z) { RETURN_FUSED(__trax_from_double, __trax_to_double); }
PUBLIC float fmaf(float x, float y, float z) { RETURN_FUSED(__trax_from_float, __trax_to_float); }
