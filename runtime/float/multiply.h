/* Multiplication. Without a high product, it is in limbs so short that a column of their products fits in a word. */
#include "unpacked.h"

/* The product of two significands over twice HIDDEN_BIT. */
INLINE unpacked product(int exponent, bits a, bits b)
{
#if WIDTH == 64 && defined __TRAX_HIGH_PRODUCT__
    /* b is taken eleven bits up, so that the product's cut falls between two words. */
    u32 a0 = a, a1 = high_word(a), b0 = b << 11, b1 = high_word(b << 11);
    u64 low = (u64)a0 * b0, left = (u64)a1 * b0 + high_word(low), right = (u64)a0 * b1 + (u32)left;
    bits top = (u64)a1 * b1 + high_word(left) + high_word(right);
    return (unpacked){exponent, top, (u32)right | ((u32)low != 0)};
#elif WIDTH == 64
    enum { LIMB = 14, MASK = (1 << LIMB) - 1 };
    /* a is taken three bits up, so that the product's cut falls between two columns. */
    u32 a0 = (u32)a << 3 & MASK, a1 = (u32)a >> 11 & MASK, a2 = a >> 25 & MASK, a3 = a >> 39;
    u32 b0 = (u32)b & MASK, b1 = (u32)b >> 14 & MASK, b2 = b >> 28 & MASK, b3 = b >> 42;
    u32 c0 = a0 * b0;
    u32 c1 = (c0 >> LIMB) + a0 * b1 + a1 * b0;
    u32 c2 = (c1 >> LIMB) + a0 * b2 + a1 * b1 + a2 * b0;
    u32 c3 = (c2 >> LIMB) + a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0;
    u32 c4 = (c3 >> LIMB) + a1 * b3 + a2 * b2 + a3 * b1;
    u32 c5 = (c4 >> LIMB) + a2 * b3 + a3 * b2;
    u32 c6 = (c5 >> LIMB) + a3 * b3;
    bits top = join_words(c6 >> 4, c6 << 28 | (c5 & MASK) << LIMB | (c4 & MASK));
    return (unpacked){exponent, top, c3 << (32 - LIMB) | ((c0 | c1 | c2) & MASK)};
#else
    enum { LIMB = 12, MASK = (1 << LIMB) - 1 };
    u32 a0 = a & MASK, a1 = a >> LIMB, b0 = b & MASK, b1 = b >> LIMB;
    u32 middle = (a0 * b0 >> LIMB) + a0 * b1 + a1 * b0;
    return (unpacked){exponent, (middle >> LIMB) + a1 * b1, a * b << (32 - 2 * LIMB)};
#endif
}

INLINE real multiply(bits a, bits b)
{
    u32 sign = sign_of(a ^ b);
    unpacked x = unpack_normal(a), y = unpack_normal(b);
    if (RARELY(!is_normal_exponent(x.exponent) || !is_normal_exponent(y.exponent))) {
        int zero = !magnitude_of(a) || !magnitude_of(b);
        if (is_nan(a) || is_nan(b))
            return first_nan(a, b);
        if (x.exponent == MAX_EXPONENT || y.exponent == MAX_EXPONENT)
            return zero ? from_bits(INVALID) : with_sign(sign, INFINITE);
        if (zero)
            return with_sign(sign, 0);
        x = unpack(a), y = unpack(b);
    }
    unpacked result = product(x.exponent + y.exponent - BIAS + 1, x.significand, y.significand);
    if (!(result.significand & HIDDEN_BIT))
        result = shifted_left(result);
    return pack(sign, result);
}
