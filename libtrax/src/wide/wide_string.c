#include "../library.h"
#include <string.h>
#include <wchar.h>

#define ALL ((size_t)-1)

static size_t length_within(const wchar_t *s, size_t limit)
{
    size_t length = 0;
    while (length != limit && s[length])
        length++;
    return length;
}

static int compare(const wchar_t *a, const wchar_t *b, size_t limit, int stops_at_null)
{
    for (; limit; limit--, a++, b++)
        if (*a != *b || (stops_at_null && !*a))
            return *a < *b ? -1 : *a > *b;
    return 0;
}

static wchar_t *append(wchar_t *to, const wchar_t *from, size_t limit)
{
    wchar_t *end = to + wcslen(to);
    size_t length = length_within(from, limit);
    wmemcpy(end, from, length)[length] = 0;
    return to;
}

/* How many characters at the start are all in the set, or all outside it. */
static size_t span(const wchar_t *s, const wchar_t *set, int inside)
{
    size_t length = 0;
    while (s[length] && (wcschr(set, s[length]) != NULL) == inside)
        length++;
    return length;
}

PUBLIC wchar_t *wmemcpy(wchar_t *to, const wchar_t *from, size_t n)
{
    return memcpy(to, from, n * sizeof *to);
}

PUBLIC wchar_t *wmemmove(wchar_t *to, const wchar_t *from, size_t n)
{
    return memmove(to, from, n * sizeof *to);
}

PUBLIC int wmemcmp(const wchar_t *a, const wchar_t *b, size_t n) { return compare(a, b, n, 0); }

PUBLIC wchar_t *wmemset(wchar_t *to, wchar_t c, size_t n)
{
    while (n)
        to[--n] = c;
    return to;
}

PUBLIC wchar_t *wmemchr(const wchar_t *s, wchar_t c, size_t n)
{
    for (; n; n--, s++)
        if (*s == c)
            return (wchar_t *)s;
    return NULL;
}

PUBLIC size_t wcslen(const wchar_t *s) { return length_within(s, ALL); }
PUBLIC int wcscmp(const wchar_t *a, const wchar_t *b) { return compare(a, b, ALL, 1); }
PUBLIC int wcsncmp(const wchar_t *a, const wchar_t *b, size_t limit) { return compare(a, b, limit, 1); }
PUBLIC int wcscoll(const wchar_t *a, const wchar_t *b) { return compare(a, b, ALL, 1); }

PUBLIC wchar_t *wcscpy(wchar_t *to, const wchar_t *from) { return wmemcpy(to, from, wcslen(from) + 1); }
PUBLIC wchar_t *wcscat(wchar_t *to, const wchar_t *from) { return append(to, from, ALL); }
PUBLIC wchar_t *wcsncat(wchar_t *to, const wchar_t *from, size_t limit) { return append(to, from, limit); }

PUBLIC wchar_t *wcsncpy(wchar_t *to, const wchar_t *from, size_t size)
{
    return wmemcpy(wmemset(to, 0, size), from, length_within(from, size));
}

PUBLIC size_t wcsxfrm(wchar_t *to, const wchar_t *from, size_t size)
{
    size_t length = wcslen(from);
    if (length < size)
        wcscpy(to, from);
    return length;
}

PUBLIC wchar_t *wcschr(const wchar_t *s, wchar_t c) { return wmemchr(s, c, wcslen(s) + 1); }
PUBLIC size_t wcsspn(const wchar_t *s, const wchar_t *set) { return span(s, set, 1); }
PUBLIC size_t wcscspn(const wchar_t *s, const wchar_t *set) { return span(s, set, 0); }

PUBLIC wchar_t *wcsrchr(const wchar_t *s, wchar_t c)
{
    for (size_t i = wcslen(s) + 1; i--;)
        if (s[i] == c)
            return (wchar_t *)s + i;
    return NULL;
}

PUBLIC wchar_t *wcspbrk(const wchar_t *s, const wchar_t *set)
{
    s += span(s, set, 0);
    return *s ? (wchar_t *)s : NULL;
}

PUBLIC wchar_t *wcsstr(const wchar_t *s, const wchar_t *wanted)
{
    for (size_t length = wcslen(wanted); compare(s, wanted, length, 1); s++)
        if (!*s)
            return NULL;
    return (wchar_t *)s;
}

PUBLIC wchar_t *wcstok(wchar_t *s, const wchar_t *separators, wchar_t **rest)
{
    s = s ? s : *rest;
    s += span(s, separators, 1);
    *rest = s + span(s, separators, 0);
    if (**rest)
        *(*rest)++ = 0;
    return *s ? s : NULL;
}
