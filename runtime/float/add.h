/* Addition. */
#include "unpacked.h"

/* Shifts right by at most the significand's length and two. */
INLINE unpacked aligned(bits significand, int count)
{
    u32 low = significand;
#if WIDTH == 64
    u32 high = high_word(significand);
    if (RARELY(count >= 32)) {
        count -= 32;
        return (unpacked){0, high >> count,
                          high << 1 << (31 - count) | low >> count | (low << 1 << (31 - count) != 0)};
    }
    significand = join_words(high >> count, high << 1 << (31 - count) | low >> count);
#else
    significand >>= count;
#endif
    return (unpacked){0, significand, low << 1 << (31 - count)};
}

INLINE real add_infinite(bits a, bits b)
{
    if (is_nan(a) || is_nan(b))
        return first_nan(a, b);
    return from_bits((a ^ b) == SIGN_BIT ? INVALID : exponent_of(a) == MAX_EXPONENT ? a : b);
}

/* Below the normal range there is no hidden bit, so magnitudes add as integers. */
INLINE real add_subnormals(bits large, bits small)
{
    if (!sign_of(large ^ small))
        return from_bits(large + magnitude_of(small));
    return from_bits((large ^ small) == SIGN_BIT ? 0 : large - magnitude_of(small));
}

INLINE real add(bits a, bits b)
{
    bits large = a, small = b;
    if (magnitude_of(a) < magnitude_of(b))
        large = b, small = a;
    unpacked sum = unpack_normal(large), term = unpack_normal(small);
    if (RARELY(sum.exponent == MAX_EXPONENT))
        return add_infinite(a, b);
    if (RARELY(term.exponent == 0)) {
        if (sum.exponent == 0)
            return add_subnormals(large, small);
        term = (unpacked){1, magnitude_of(small), 0};
    }
    int distance = sum.exponent - term.exponent;
    if (RARELY(distance > FRACTION_BITS + 2))
        return from_bits(large);
    term = aligned(term.significand, distance);

    if (!sign_of(a ^ b)) {
        sum.significand += term.significand;
        sum.rest = term.rest;
        if (sum.significand & HIDDEN_BIT << 1)
            sum = shifted_right(sum);
    } else {
        sum.significand += ~term.significand + (term.rest == 0);
        sum.rest = -term.rest;
        if (!(sum.significand & HIDDEN_BIT)) {
            sum = shifted_left(sum);
            /* More than one bit cancels only when the distance is 0 or 1, and then no rest is left. */
            if (!(sum.significand & HIDDEN_BIT)) {
                if (!sum.significand)
                    return from_bits(0);
                sum = normalised(sum.exponent, sum.significand);
            }
        }
    }
    return pack(sign_of(large), sum);
}
