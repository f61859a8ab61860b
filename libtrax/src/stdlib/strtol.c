/* Reading integers. */
#include "../characters.h"
#include <errno.h>
#include <limits.h>

/* Moves past "0x" if it is there, and returns the base. */
static int read_prefix(const char **text, int base)
{
    const char *s = *text;
    if ((base == 0 || base == 16) && s[0] == '0' && to_lower(s[1]) == 'x' && digit_value(s[2]) < 16) {
        *text += 2;
        return 16;
    }
    return base ? base : *s == '0' ? 8 : 10;
}

/* Reads a value of the type whose largest is `limit`. */
static u64 read_integer(const char *text, char **end, int base, u64 limit, int is_signed)
{
    if (base && !is_between(base, 2, 36)) {
        errno = EINVAL;
        return 0;
    }
    const char *s = text;
    while (is_space(*s))
        s++;
    int negative = *s == '-', overflow = 0;
    s += negative || *s == '+';
    base = read_prefix(&s, base);
    u64 value = 0;
    for (int digit; (digit = digit_value(*s)) < base; text = ++s) {
        u64 low = times_digit((u32)value, base) + digit,
            high = times_digit(high_word(value), base) + high_word(low);
        overflow |= high_word(high);
        value = join_words(high, low);
    }
    if (end)
        *end = (char *)text;
    limit += is_signed && negative;
    if (overflow || value > limit) {
        errno = ERANGE;
        return limit;
    }
    return negative ? -value : value;
}

PUBLIC long strtol(const char *s, char **end, int base) { return read_integer(s, end, base, LONG_MAX, 1); }
PUBLIC unsigned long strtoul(const char *s, char **end, int base)
{
    return read_integer(s, end, base, ULONG_MAX, 0);
}
PUBLIC long long strtoll(const char *s, char **end, int base)
{
    return read_integer(s, end, base, LLONG_MAX, 1);
}
PUBLIC u64 strtoull(const char *s, char **end, int base) { return read_integer(s, end, base, ULLONG_MAX, 0); }
PUBLIC long long strtoimax(const char *s, char **end, int base) { return strtoll(s, end, base); }
PUBLIC u64 strtoumax(const char *s, char **end, int base) { return strtoull(s, end, base); }
PUBLIC int atoi(const char *s) { return strtol(s, NULL, 10); }
PUBLIC long atol(const char *s) { return strtol(s, NULL, 10); }
PUBLIC long long atoll(const char *s) { return strtoll(s, NULL, 10); }
