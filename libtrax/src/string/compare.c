#include "../characters.h"

INLINE int byte_at(const char *s) { return (unsigned char)*s; }

INLINE u32 word_at(const char *s)
{
    u32 word;
    __builtin_memcpy(&word, s, sizeof word);
    return word;
}

PUBLIC int memcmp(const void *first, const void *second, size_t size)
{
    const char *a = first, *b = second, *end = a + size;
    for (const char *stop = a + (size & ~7u); a != stop; a += 8, b += 8)
        if (word_at(a) != word_at(b) || word_at(a + 4) != word_at(b + 4))
            break;
    for (; a != end; a++, b++)
        if (byte_at(a) != byte_at(b))
            return byte_at(a) - byte_at(b);
    return 0;
}

PUBLIC int strcmp(const char *a, const char *b)
{
    for (;; a += 4, b += 4)
        for (int n = 0; n < 4; n++) {
            int difference = byte_at(a + n) - byte_at(b + n);
            if (difference || !a[n])
                return difference;
        }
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
