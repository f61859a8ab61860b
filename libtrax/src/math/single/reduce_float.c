/* Reduces the angles that are too large to do it in floats, by Payne and Hanek's method. */
#include "angle.h"

#define HALF_PI 0xc90fdaa2u /* in units of 2^-31 */

/* 2/pi, after a word of zeros. */
static const u32 two_over_pi[] = {
    0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
};

INLINE u32 bits_from(const u32 *word, int place) { return word[0] << place | word[1] >> 1 >> (31 - place); }

/* |x| in quarter turns, with 62 bits after the point. Earlier bits of 2/pi would add only whole turns. */
INLINE u64 quarter_turns(bits x)
{
    int start = exponent_of(x) - BIAS + 7, place = start & 31;
    const u32 *word = two_over_pi + (start >> 5);
    u64 factor = significand_of(x);
    return factor * join_words(bits_from(word, place), bits_from(word + 1, place)) +
           high_word(factor * bits_from(word + 2, place));
}

void __trax_reduce_float(float x, struct angle *angle)
{
    if (RARELY(exponent_of(to_bits(x)) == MAX_EXPONENT)) {
        *angle = (struct angle){0, checked(x - x, x, x), 0, 0};
        return;
    }
    u64 turns = quarter_turns(to_bits(x)), rest = turns << 2;
    int quadrant = (high_word(turns) + (1 << 29)) >> 30;
    u32 sign = sign_of(to_bits(x) ^ high_word(rest));
    rest = rest >> 63 ? ~rest : rest;
    /* No float is within 2^-32 of a multiple of pi/2, so the high word is not zero. */
    int shift = __builtin_clz(high_word(rest));
    int radians = (u64)bits_from((u32[]){high_word(rest), rest}, shift) * HALF_PI >> 33;
    float high = radians, low = radians - (int)high, unit = flipped(power_of_two(-30 - shift), sign);
    *angle = (struct angle){x < 0 ? -quadrant : quadrant, high * unit, low * unit, 0};
}
