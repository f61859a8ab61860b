#include "read_real.h"
#include "../characters.h"
#include "../decimal.h"

/* Past these, every number is zero or infinite in both precisions. */
enum { MAX_POWER_OF_TEN = 330, MAX_WRITTEN_EXPONENT = 1 << 24 };

/* The word's length if the text starts with it in any case, and otherwise 0. */
static int match(const char *text, const char *word)
{
    int length = 0;
    for (; word[length]; length++)
        if (to_lower(text[length]) != word[length])
            return 0;
    return length;
}

static int starts_number(const char *s, int base) { return digit_value(s[*s == '.']) < base; }

static const char *add_exponent(const char *s, char letter, int *exponent)
{
    if (to_lower(*s) != letter || !is_digit(s[1 + (s[1] == '-' || s[1] == '+')]))
        return s;
    int negative = *++s == '-', value = 0;
    for (s += !is_digit(*s); is_digit(*s); s++)
        if (value < MAX_WRITTEN_EXPONENT)
            value = value * 10 + *s - '0';
    *exponent += negative ? -value : value;
    return s;
}

/* Keeps at most `limit` significant digits, in any base. The exponent counts digits. */
static const char *read_digits(struct decimal *number, const char *s, int base, int limit)
{
    int count = 0, after_point = 0;
    number->exponent = number->inexact = 0;
    for (int digit; (digit = digit_value(*s)) < base || (*s == '.' && !after_point); s++) {
        if (*s == '.') {
            after_point = 1;
            continue;
        }
        number->exponent += (count == limit) - after_point;
        if (count == limit)
            number->inexact |= digit != 0;
        else if (count || digit)
            number->digits[limit - ++count] = digit;
    }
    __builtin_memmove(number->digits, number->digits + limit - count, count);
    number->count = count;
    return s;
}

static const char *read_hexadecimal(struct reading *result, struct decimal *number, const char *s)
{
    s = read_digits(number, s, 16, 16);
    for (int i = number->count; i--;)
        result->significand = result->significand << 4 | number->digits[i];
    result->significand |= number->inexact;
    result->exponent = 4 * number->exponent;
    return add_exponent(s, 'p', &result->exponent);
}

/* Scales the number by a power of two until its integer part has from 59 to 64 bits. */
static const char *read_decimal(struct reading *result, struct decimal *number, const char *s)
{
    s = add_exponent(read_digits(number, s, 10, DECIMAL_DIGITS), 'e', &number->exponent);
    int length = number->count + number->exponent;
    result->exponent = length > MAX_POWER_OF_TEN || length < -MAX_POWER_OF_TEN ? 4 * length : 0;
    if (!number->count || result->exponent) {
        result->significand = number->count != 0;
        return s;
    }
    result->exponent = (length * 217706 >> 16) - 62; /* log2(10) is just under 217706 / 2^16 */
    __trax_decimal_scale(number, -result->exponent);
    for (int power = number->count + number->exponent; power--;)
        result->significand = times_digit(result->significand, 10) + digit_at(number, power);
    result->significand |= has_digits_below(number, 0);
    return s;
}

static const char *skip_nan_tag(const char *s)
{
    if (*s != '(')
        return s;
    const char *close = s + 1;
    while (digit_value(*close) < 36 || *close == '_')
        close++;
    return *close == ')' ? close + 1 : s;
}

void __trax_read_real(struct reading *result, const char *text, char **end)
{
    const char *s = text;
    while (is_space(*s))
        s++;
    *result = (struct reading){.sign = *s == '-' ? 1u << 31 : 0};
    s += *s == '-' || *s == '+';
    struct decimal number;
    if (match(s, "0x") && starts_number(s + 2, 16)) {
        text = read_hexadecimal(result, &number, s + 2);
    } else if (starts_number(s, 10)) {
        text = read_decimal(result, &number, s);
    } else if (match(s, "inf")) {
        result->kind = READ_INFINITY;
        text = s + 3 + match(s + 3, "inity");
    } else if (match(s, "nan")) {
        result->kind = READ_NAN;
        text = skip_nan_tag(s + 3);
    } else {
        result->sign = 0;
    }
    if (end)
        *end = (char *)text;
}
