/* Numbers in wide text are read from a narrow copy. */
#include "../characters.h"
#include <stdlib.h>

/* Of the blanks, and then of all that could belong to a number. */
static size_t extent(const wchar_t *text)
{
    size_t length = 0;
    while (is_space(text[length]))
        length++;
    while (is_between(text[length], '(', 'z') && text[length] != ',')
        length++;
    return length;
}

static char *narrowed(char *copy, const wchar_t *text, size_t length)
{
    copy[length] = 0;
    while (length--)
        copy[length] = text[length];
    return copy;
}

#define READ_WITH(function, ...)                                                            \
    size_t length = extent(text);                                                           \
    char copy[length + 1], *stop = copy;                                                    \
    __auto_type value = function(narrowed(copy, text, length), &stop, ##__VA_ARGS__);       \
    if (end)                                                                                \
        *end = (wchar_t *)text + (stop - copy);                                             \
    return value

PUBLIC long wcstol(const wchar_t *text, wchar_t **end, int base) { READ_WITH(strtol, base); }
PUBLIC unsigned long wcstoul(const wchar_t *text, wchar_t **end, int base) { READ_WITH(strtoul, base); }
PUBLIC long long wcstoll(const wchar_t *text, wchar_t **end, int base) { READ_WITH(strtoll, base); }
PUBLIC u64 wcstoull(const wchar_t *text, wchar_t **end, int base) { READ_WITH(strtoull, base); }
PUBLIC float wcstof(const wchar_t *text, wchar_t **end) { READ_WITH(strtof); }
PUBLIC double wcstod(const wchar_t *text, wchar_t **end) { READ_WITH(strtod); }

PUBLIC long long wcstoimax(const wchar_t *text, wchar_t **end, int base) { return wcstoll(text, end, base); }
PUBLIC u64 wcstoumax(const wchar_t *text, wchar_t **end, int base) { return wcstoull(text, end, base); }
PUBLIC long double wcstold(const wchar_t *text, wchar_t **end) { return wcstod(text, end); }
