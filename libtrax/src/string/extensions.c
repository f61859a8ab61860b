/* What POSIX, BSD and GNU add to string.h, and is built on the rest. */
#include "../library.h"
#include <string.h>

PUBLIC int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }
PUBLIC void bcopy(const void *from, void *to, size_t size) { memmove(to, from, size); }
PUBLIC void bzero(void *memory, size_t size) { memset(memory, 0, size); }

PUBLIC int ffs(int bits) { return bits ? __builtin_ctz(bits) + 1 : 0; }
PUBLIC int ffsl(long bits) { return bits ? __builtin_ctzl(bits) + 1 : 0; }
PUBLIC int ffsll(long long bits) { return bits ? __builtin_ctzll(bits) + 1 : 0; }

PUBLIC char *stpncpy(char *to, const char *from, size_t size)
{
    return strncpy(to, from, size) + strnlen(from, size);
}

PUBLIC void *memccpy(void *to, const void *from, int last, size_t limit)
{
    const char *found = memchr(from, last, limit);
    size_t size = found ? found + 1 - (const char *)from : limit;
    memcpy(to, from, size);
    return found ? (char *)to + size : NULL;
}

PUBLIC char *strsep(char **rest, const char *separators)
{
    char *field = *rest;
    if (field && (*rest = strpbrk(field, separators)))
        *(*rest)++ = 0;
    return field;
}

PUBLIC char *strchrnul(const char *s, int c) { return (char *)s + strcspn(s, (char[]){c, 0}); }

PUBLIC void *memrchr(const void *memory, int c, size_t size)
{
    for (const unsigned char *bytes = memory; size--;)
        if (bytes[size] == (unsigned char)c)
            return (void *)(bytes + size);
    return NULL;
}

PUBLIC void *memmem(const void *memory, size_t size, const void *wanted, size_t length)
{
    for (const char *at = memory; size >= length; at++, size--)
        if (!memcmp(at, wanted, length))
            return (void *)at;
    return NULL;
}

PUBLIC char *strcasestr(const char *s, const char *wanted)
{
    for (size_t length = strlen(wanted); strncasecmp(s, wanted, length); s++)
        if (!*s)
            return NULL;
    return (char *)s;
}
