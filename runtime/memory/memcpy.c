#include "access.h"

void *memcpy(void *destination, const void *source, u32 size)
{
    char *to = destination;
    const char *from = source;
    for (const char *end = from + (size & ~7u); from != end; from += 8, to += 8) {
        WORD_AT(to) = WORD_AT(from);
        WORD_AT(to + 4) = WORD_AT(from + 4);
    }
    if (size & 4) {
        WORD_AT(to) = WORD_AT(from);
        from += 4, to += 4;
    }
    for (const char *end = from + (size & 3); from != end;)
        *to++ = *from++;
    return destination;
}
