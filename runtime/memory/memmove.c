#include "access.h"

void *memmove(void *destination, const void *source, u32 size)
{
    char *to = destination;
    const char *from = source;
    if (to <= from) {
        for (const char *end = from + (size & ~3u); from != end; from += 4, to += 4)
            WORD_AT(to) = WORD_AT(from);
        for (const char *end = from + (size & 3); from != end;)
            *to++ = *from++;
    } else {
        for (; size & 3; size--)
            to[size - 1] = from[size - 1];
        for (; size; size -= 4)
            WORD_AT(to + size - 4) = WORD_AT(from + size - 4);
    }
    return destination;
}
