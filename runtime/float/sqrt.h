/* The square root: sixteen bits one by one, then long division by twice the root so far. */
#include "unpacked.h"

enum {
    FIRST_BITS = 15,
    DIGIT_BITS = 10,
    POINT = WIDTH == 64 ? 55 : 25, /* the fraction bits of the root and of the remainder */
    SPARE_BITS = POINT - FRACTION_BITS,
};

/* The argument's top two bits are not both zero. */
INLINE u32 word_root(u32 square)
{
    u32 root = 1 << FIRST_BITS;
    for (u32 bit = root >> 1; bit; bit >>= 1)
        if ((root | bit) * (root | bit) <= square)
            root |= bit;
    return root;
}

/* The square is from 1 to 4, with FRACTION_BITS after its point. */
INLINE unpacked significand_root(int exponent, bits square)
{
    u32 first = word_root(square << (WIDTH - 2 - FRACTION_BITS) >> (WIDTH - 32));
    u32 reciprocal = 0x7fffffff / (int)(first + 1);
    bits unit = (bits)1 << (POINT - FIRST_BITS), root = (bits)first << (POINT - FIRST_BITS);
    bits remainder = (square << (SPARE_BITS + FIRST_BITS)) - ((bits)(first * first) << (POINT - FIRST_BITS));
    for (int done = FIRST_BITS; done < POINT; done += DIGIT_BITS) {
        u32 digit = (u32)(remainder >> (POINT - 13)) * reciprocal >> (30 - DIGIT_BITS);
        unit >>= DIGIT_BITS;
        bits next = root + (bits)times_digit(unit, digit);
        remainder = (remainder << DIGIT_BITS) - (bits)times_digit(root + next, digit);
        root = next;
    }
    if (remainder > root + root)
        remainder -= root + root + 1, root++;
    return (unpacked){exponent, root >> SPARE_BITS, (u32)root << (32 - SPARE_BITS) | (remainder != 0)};
}

INLINE real square_root(bits a)
{
    if (RARELY(is_nan(a)))
        return from_bits(a | QUIET_BIT);
    if (RARELY(!magnitude_of(a) || a == INFINITE))
        return from_bits(a);
    if (RARELY(sign_of(a)))
        return from_bits(INVALID);
    unpacked x = unpack(a);
    if ((x.exponent - BIAS) & 1)
        x = shifted_left(x);
    return pack_normal(0, significand_root((x.exponent + BIAS) >> 1, x.significand));
}
