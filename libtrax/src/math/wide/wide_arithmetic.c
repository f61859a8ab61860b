#define WIDTH 64
#include "../../../../runtime/float/long_division.h"
#include "wide.h"

wide __trax_wide_make(u32 sign, u64 integer, int power)
{
    if (integer & TOP_BIT)
        return (wide){integer, power + 63, sign};
    if (!integer)
        return ZERO;
    int shift = __builtin_clzll(integer);
    return (wide){integer << shift, power + 63 - shift, sign};
}

wide __trax_wide_add(wide a, wide b)
{
    if (is_smaller(a, b)) {
        wide smaller = a;
        a = b, b = smaller;
    }
    int distance = a.exponent - b.exponent;
    u64 term = distance < 64 ? b.significand >> distance : 0;
    if (a.sign != b.sign)
        return make(a.sign, a.significand - term, a.exponent - 63);
    a.significand += term;
    return a.significand < term ? (wide){a.significand >> 1 | TOP_BIT, a.exponent + 1, a.sign} : a;
}

u64 __trax_high_product(u64 a, u64 b)
{
    u32 a_low = a, b_low = b;
    u64 first = (u64)high_word(a) * b_low + high_word((u64)a_low * b_low);
    u64 second = (u64)a_low * high_word(b) + (u32)first;
    return (u64)high_word(a) * high_word(b) + high_word(first) + high_word(second);
}

wide __trax_wide_multiply(wide a, wide b)
{
    wide product = {high_product(a.significand, b.significand), a.exponent + b.exponent + 1, a.sign ^ b.sign};
    if (!(product.significand & TOP_BIT)) {
        product.significand = product.significand << 1 | a.significand * b.significand >> 63;
        product.exponent--;
    }
    return product;
}

wide __trax_wide_divide(wide a, wide b)
{
    u64 remainder = a.significand >> 2;
    u64 quotient = long_divide(&remainder, b.significand >> 2, 61, 9, 7);
    int below_one = !(quotient & TOP_BIT);
    return make(a.sign ^ b.sign, below_one ? quotient << 1 : quotient,
                a.exponent - b.exponent - 63 - below_one);
}

/* The machine's root has 24 bits, and each of Newton's steps doubles them. */
wide __trax_wide_root(wide x)
{
    int odd = x.exponent & 1;
    int first = __builtin_sqrtf((int)(x.significand >> (35 - odd))) * 0x1p10f;
    wide estimate = make(0, first, (x.exponent >> 1) - 24);
    for (int step = 0; step < 2; step++)
        estimate = scaled(add(estimate, divide(x, estimate)), -1);
    return estimate;
}

wide __trax_wide_split_whole(wide x, int *whole)
{
    *whole = 0;
    if (x.exponent < -1)
        return x;
    if (x.exponent > 63)
        return ZERO;
    u64 fraction = x.exponent < 63 ? x.significand << (x.exponent + 1) : 0;
    u32 up = fraction >> 63, count = (x.exponent < 0 ? 0 : x.significand >> (63 - x.exponent)) + up;
    *whole = x.sign ? -count : count;
    return make(x.sign ^ up << 31, up ? -fraction : fraction, -64);
}

/* At most 7 less than high_product, from ten of the sixteen products of 16-bit digits. */
INLINE u64 rough_high_product(u64 a, u64 b)
{
    u32 a0 = a & 0xffff, a1 = (u32)a >> 16, a2 = high_word(a) & 0xffff, a3 = a >> 48;
    u32 b0 = b & 0xffff, b1 = (u32)b >> 16, b2 = high_word(b) & 0xffff, b3 = b >> 48;
    u32 carried = (a0 * b3 >> 16) + (a1 * b2 >> 16) + (a2 * b1 >> 16) + (a3 * b0 >> 16);
    return join_words(a3 * b3, carried) + a1 * b3 + a2 * b2 + a3 * b1 + (((u64)(a2 * b3) + a3 * b2) << 16);
}

wide __trax_wide_series(wide x, const u64 *terms, int count, int stride)
{
    const u64 *term = terms + (count - 1) * stride;
    u64 factor = x.exponent < -64 ? 0 : x.significand >> (-1 - x.exponent), sum = *term;
    while (term != terms) {
        u64 product = rough_high_product(sum, factor);
        term -= stride;
        sum = x.sign ? *term - product : *term + product;
    }
    return make(0, sum, -63);
}

const u64 __trax_inverse_factorials[] = {
    TOP_BIT,
    TOP_BIT,
    TOP_BIT / 2,
    TOP_BIT / 6,
    TOP_BIT / 24,
    TOP_BIT / 120,
    TOP_BIT / 720,
    TOP_BIT / 5040,
    TOP_BIT / 40320,
    TOP_BIT / 362880,
    TOP_BIT / 3628800,
    TOP_BIT / 39916800,
    TOP_BIT / 479001600,
    TOP_BIT / 6227020800,
    TOP_BIT / 87178291200,
    TOP_BIT / 1307674368000,
    TOP_BIT / 20922789888000,
    TOP_BIT / 355687428096000,
    TOP_BIT / 6402373705728000,
};

const u64 __trax_inverse_odds[] = {
    TOP_BIT,      TOP_BIT / 3,  TOP_BIT / 5,  TOP_BIT / 7,  TOP_BIT / 9,  TOP_BIT / 11, TOP_BIT / 13,
    TOP_BIT / 15, TOP_BIT / 17, TOP_BIT / 19, TOP_BIT / 21, TOP_BIT / 23, TOP_BIT / 25,
};
