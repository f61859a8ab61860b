#include "../library.h"

static char *find(const char *s, char c)
{
    for (; *s != c; s++)
        if (!*s)
            return NULL;
    return (char *)s;
}

/* How many characters at the start are all in the set, or all outside it. */
static size_t span(const char *s, const char *set, int inside)
{
    size_t length = 0;
    while (s[length] && (find(set, s[length]) != NULL) == inside)
        length++;
    return length;
}

static char *next_token(char *s, const char *separators, char **rest)
{
    s = s ? s : *rest;
    s += span(s, separators, 1);
    *rest = s + span(s, separators, 0);
    if (**rest)
        *(*rest)++ = 0;
    return *s ? s : NULL;
}

PUBLIC void *memchr(const void *memory, int c, size_t size)
{
    for (const unsigned char *byte = memory; size; size--, byte++)
        if (*byte == (unsigned char)c)
            return (void *)byte;
    return NULL;
}

PUBLIC char *strchr(const char *s, int c) { return find(s, c); }

PUBLIC char *strrchr(const char *s, int c)
{
    const char *last = NULL;
    do
        if (*s == (char)c)
            last = s;
    while (*s++);
    return (char *)last;
}

PUBLIC char *strstr(const char *s, const char *wanted)
{
    do {
        size_t matched = 0;
        while (wanted[matched] && s[matched] == wanted[matched])
            matched++;
        if (!wanted[matched])
            return (char *)s;
    } while (*s++);
    return NULL;
}

PUBLIC size_t strspn(const char *s, const char *set) { return span(s, set, 1); }
PUBLIC size_t strcspn(const char *s, const char *set) { return span(s, set, 0); }

PUBLIC char *strpbrk(const char *s, const char *set)
{
    s += span(s, set, 0);
    return *s ? (char *)s : NULL;
}

PUBLIC char *strtok_r(char *s, const char *separators, char **rest)
{
    return next_token(s, separators, rest);
}

PUBLIC char *strtok(char *s, const char *separators)
{
    static char *rest;
    return next_token(s, separators, &rest);
}
