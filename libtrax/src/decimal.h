/* Decimal numbers long enough to hold any double exactly, for printf and strtod. */
#pragma once
#include "library.h"

/* A double, or the midpoint of two, has at most 768 significant digits. */
enum { DECIMAL_DIGITS = 780, DECIMAL_HEADROOM = 12 };

struct decimal {
    int count;                                      /* the highest digit is not 0 */
    int exponent;                                   /* the power of ten of the lowest */
    int inexact;                                    /* whether digits other than 0 were dropped below it */
    char digits[DECIMAL_DIGITS + DECIMAL_HEADROOM]; /* lowest first */
};

/* Multiplies by a power of two. */
void __trax_decimal_scale(struct decimal *number, int power);

/* The digit that counts a power of ten. */
INLINE int digit_at(const struct decimal *number, int power)
{
    u32 index = power - number->exponent;
    return index < (u32)number->count ? number->digits[index] : 0;
}

INLINE int has_digits_below(const struct decimal *number, int power)
{
    for (int i = 0; i < number->count && i + number->exponent < power; i++)
        if (number->digits[i])
            return 1;
    return number->inexact;
}
