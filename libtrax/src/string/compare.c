#include "../characters.h"

INLINE int byte_at(const char *s) { return (unsigned char)*s; }

PUBLIC int memcmp(const void *first, const void *second, size_t size)
{
    for (const char *a = first, *b = second, *end = a + size; a != end; a++, b++)
        if (byte_at(a) != byte_at(b))
            return byte_at(a) - byte_at(b);
    return 0;
}

PUBLIC int strcmp(const char *a, const char *b)
{
    while (byte_at(a) && byte_at(a) == byte_at(b))
        a++, b++;
    return byte_at(a) - byte_at(b);
}

PUBLIC int strncmp(const char *a, const char *b, size_t limit)
{
    for (; limit; limit--, a++, b++)
        if (byte_at(a) != byte_at(b) || !byte_at(a))
            return byte_at(a) - byte_at(b);
    return 0;
}

PUBLIC int strncasecmp(const char *a, const char *b, size_t limit)
{
    for (; limit; limit--, a++, b++) {
        int difference = to_lower(byte_at(a)) - to_lower(byte_at(b));
        if (difference || !*a)
            return difference;
    }
    return 0;
}

PUBLIC int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, -1); }
PUBLIC int strcoll(const char *a, const char *b) { return strcmp(a, b); }
