#include "../library.h"
#include <string.h>

/* Each returns where the copy's null character is, or would be. */
static char *copy(char *to, const char *from)
{
    for (;; to += 4, from += 4)
        for (int n = 0; n < 4; n++)
            if (!(to[n] = from[n]))
                return to + n;
}

static char *copy_at_most(char *to, const char *from, size_t limit)
{
    for (; limit && *from; limit--)
        *to++ = *from++;
    return to;
}

PUBLIC void *mempcpy(void *to, const void *from, size_t size)
{
    return (char *)memcpy(to, from, size) + size;
}
PUBLIC char *stpcpy(char *to, const char *from) { return copy(to, from); }
PUBLIC char *strcpy(char *to, const char *from) { return copy(to, from), to; }
PUBLIC char *strcat(char *to, const char *from) { return copy(to + strlen(to), from), to; }

PUBLIC char *strncpy(char *to, const char *from, size_t size)
{
    char *end = copy_at_most(to, from, size);
    memset(end, 0, to + size - end);
    return to;
}

PUBLIC char *strncat(char *to, const char *from, size_t limit)
{
    *copy_at_most(to + strlen(to), from, limit) = 0;
    return to;
}

PUBLIC size_t strxfrm(char *to, const char *from, size_t size)
{
    size_t length = strlen(from);
    if (length < size)
        copy(to, from);
    return length;
}
