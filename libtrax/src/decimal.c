#include "decimal.h"

static void multiply(struct decimal *number, int factor)
{
    int dropped = number->count > DECIMAL_DIGITS ? number->count - DECIMAL_DIGITS : 0;
    number->inexact = has_digits_below(number, number->exponent + dropped);
    number->exponent += dropped;
    const char *from = number->digits + dropped, *end = number->digits + number->count;
    char *to = number->digits;
    for (int carry = 0; from != end || carry;) {
        int sum = from != end ? carry + *from++ * factor : carry;
        carry = sum / 10;
        *to++ = sum - carry * 10;
    }
    number->count = to - number->digits;
}

/* Halving is multiplying by five and moving the point. Ten times a factor must fit in an int. */
void __trax_decimal_scale(struct decimal *number, int power)
{
    while (power) {
        int factor = 1;
        for (; power > 0 && factor < 1 << 27; power--)
            factor *= 2;
        for (; power < 0 && factor < 1 << 25; power++, number->exponent--)
            factor *= 5;
        multiply(number, factor);
    }
}
