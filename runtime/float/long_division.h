/* Long division of significands. Each digit comes from a reciprocal that errs low, so the remainder stays
   between zero and twice the divisor, as it must start. The quotient may be one too small. */
#pragma once
#include "ieee.h"

/* `top` is the place of the divisor's highest one. A digit has at most 12 bits. */
INLINE bits long_divide(bits *remainder, bits divisor, int top, int digit_bits, int digits)
{
    u32 reciprocal = 0x7fffffff / ((int)(divisor >> (top - 15)) + 1);
    bits quotient = 0;
    for (int step = 0; step < digits; step++) {
        u32 digit = (u32)(*remainder >> (top - 14)) * reciprocal >> (30 - digit_bits);
        *remainder = (*remainder << digit_bits) - (bits)times_digit(divisor, digit);
        quotient = (quotient << digit_bits) + digit;
    }
    return quotient;
}
