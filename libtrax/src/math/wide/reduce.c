/* An angle of any size as a count of quarter turns and what is left, by Payne and Hanek's method. */
#include "wide.h"

/* 2/pi, after as many zeros as the smallest angle needs. */
enum { LEADING_ZEROS = 96 };
static const u32 two_over_pi[] = {
    0,          0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
    0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c,
    0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b,
    0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66,
    0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046,
};

static u64 bits_from(int place)
{
    const u32 *word = two_over_pi + (place >> 5);
    return join_words(word[0], word[1]) << (place & 31) | word[2] >> 1 >> (~place & 31);
}

/* The angle is finite. Earlier bits of 2/pi than those used would add only whole turns. */
wide __trax_wide_reduce(wide x, int *quadrant)
{
    *quadrant = 0;
    if (is_smaller(x, scaled(PI, -2)))
        return x;
    int place = LEADING_ZEROS + x.exponent - 65;
    u64 middle = bits_from(place + 64), carried = high_product(x.significand, bits_from(place + 128));
    u64 low = x.significand * middle + carried;
    u64 high = x.significand * bits_from(place) + high_product(x.significand, middle) + (low < carried);

    /* The top two bits count quarter turns, and the next says whether the following one is nearer. */
    int turns = (high + (TOP_BIT >> 2)) >> 62;
    *quadrant = x.sign ? -turns : turns;
    high = high << 2 | low >> 62, low <<= 2;
    if (high & TOP_BIT)
        high = ~high, low = ~low, x = negated(x);
    return multiply(add(make(x.sign, high, -64), make(x.sign, low, -128)), scaled(PI, -1));
}
