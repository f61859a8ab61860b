/* printf's %a, %e, %f and %g, from the exact value, rounded to nearest with ties to even. */
#define WIDTH 64
#include "../../../runtime/float/ieee.h"
#include "../decimal.h"
#include "format.h"

INLINE int is_upper(const struct conversion *how) { return how->letter < 'a'; }

/* Returns its length. */
static int spell_exponent(char *text, char letter, int exponent, int min_digits)
{
    int rest = exponent < 0 ? -exponent : exponent;
    int length = 2 + (rest >= 1000 ? 4 : rest >= 100 ? 3 : rest >= 10 ? 2 : min_digits);
    text[0] = letter;
    text[1] = exponent < 0 ? '-' : '+';
    for (int i = length - 1; i >= 2; i--, rest /= 10)
        text[i] = '0' + rest % 10;
    return length;
}

static int format_hexadecimal(struct sink *sink, struct conversion *how, char sign, int exponent,
                              u64 significand)
{
    enum { DIGITS = FRACTION_BITS / 4 };
    int precision = how->precision;
    if (precision < 0)
        for (precision = 0; significand << (WIDTH - FRACTION_BITS) << 4 * precision && ++precision < DIGITS;)
            ;
    if (precision < DIGITS) {
        u64 unit = HIDDEN_BIT >> 4 * precision;
        significand += (unit >> 1) - !(significand & unit);
    }
    char suffix[6], prefix[] = {sign, '0', is_upper(how) ? 'X' : 'x', 0};
    int suffix_length = spell_exponent(suffix, is_upper(how) ? 'P' : 'p', exponent, 1);
    int has_point = precision || how->alternate;
    int padding = __trax_begin_field(sink, how, prefix + !sign, 1 + has_point + precision + suffix_length);
    for (int i = 0; i <= precision; i++, significand <<= 4) {
        __trax_emit(sink, digit_character(significand >> FRACTION_BITS & 15, is_upper(how)));
        if (i == 0 && has_point)
            __trax_emit(sink, '.');
    }
    __trax_emit_text(sink, suffix, suffix_length);
    return padding;
}

static void expand(struct decimal *number, int exponent, u64 significand)
{
    for (exponent -= FRACTION_BITS; exponent < 0 && !(significand & 1); exponent++)
        significand >>= 1;
    number->count = number->exponent = number->inexact = 0;
    for (u64 rest; significand; significand = rest) {
        rest = significand / 10;
        number->digits[number->count++] = (u32)significand - (u32)rest * 10;
    }
    if (number->count)
        __trax_decimal_scale(number, exponent);
}

INLINE int leading_power(const struct decimal *number)
{
    return number->count ? number->exponent + number->count - 1 : 0;
}

/* The digits below that power of ten are left as they were, and are never printed. */
static void round_at(struct decimal *number, int power)
{
    int next = digit_at(number, power - 1), index = power - number->exponent;
    if (next < 5 || (next == 5 && !(digit_at(number, power) & 1) && !has_digits_below(number, power - 1)))
        return;
    for (; index < number->count && number->digits[index] == 9; index++)
        number->digits[index] = 0;
    if (index == number->count)
        number->digits[number->count++] = 0;
    number->digits[index]++;
}

static int format_decimal(struct sink *sink, struct conversion *how, char sign, struct decimal *number)
{
    int style = how->letter | 32, precision = how->precision < 0 ? 6 : how->precision;
    if (style == 'g' && precision)
        precision--;
    int unrounded = leading_power(number);
    round_at(number, (style == 'f' ? 0 : unrounded) - precision);

    /* The powers of ten of the first digit, of the one before the point, and of the last. */
    int leading = leading_power(number), last = (style == 'f' ? 0 : leading) - precision;
    int scientific = style == 'e' || (style == 'g' && (leading < -4 || leading > precision));
    int units = scientific ? leading : 0, first = leading > units ? leading : units;
    /* glibc drops the zeros even under '#' when only rounding has called for an exponent. */
    if (style == 'g' && (!how->alternate || (unrounded == precision && scientific)))
        while (last < units && !digit_at(number, last))
            last++;

    char suffix[6];
    int suffix_length = scientific ? spell_exponent(suffix, is_upper(how) ? 'E' : 'e', leading, 2) : 0;
    int has_point = last < units || how->alternate;
    int padding =
        __trax_begin_field(sink, how, (char[]){sign, 0}, first - last + 1 + has_point + suffix_length);
    for (int power = first; power >= last; power--) {
        __trax_emit(sink, '0' + digit_at(number, power));
        if (power == units && has_point)
            __trax_emit(sink, '.');
    }
    __trax_emit_text(sink, suffix, suffix_length);
    return padding;
}

int __trax_printf_float(struct sink *sink, struct conversion *how, double value)
{
    bits x = to_bits(value);
    char sign = sign_of(x) ? '-' : how->sign;
    if (exponent_of(x) == MAX_EXPONENT) {
        how->zero_padded = 0;
        int padding = __trax_begin_field(sink, how, (char[]){sign, 0}, 3);
        __trax_emit_text(sink, is_nan(x) ? (is_upper(how) ? "NAN" : "nan") : (is_upper(how) ? "INF" : "inf"),
                         3);
        return padding;
    }
    u64 significand = exponent_of(x) ? significand_of(x) : magnitude_of(x);
    int exponent = exponent_of(x) ? exponent_of(x) - BIAS : significand ? 1 - BIAS : 0;
    if ((how->letter | 32) == 'a')
        return format_hexadecimal(sink, how, sign, exponent, significand);
    struct decimal number;
    expand(&number, exponent, significand);
    return format_decimal(sink, how, sign, &number);
}
