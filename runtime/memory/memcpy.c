#include "access.h"

#define COPY_WORD(offset) (WORD_AT(to + offset) = WORD_AT(from + offset))
#define COPY_16(offset) (COPY_WORD(offset), COPY_WORD(offset + 4), COPY_WORD(offset + 8), COPY_WORD(offset + 12))

void *memcpy(void *destination, const void *source, u32 size)
{
    char *to = destination;
    const char *from = source;
    if (size & ~15u) {
        for (const char *end = from + (size & ~31u); from != end; from += 32, to += 32)
            COPY_16(0), COPY_16(16);
        if (size & 16)
            COPY_16(0), from += 16, to += 16;
    }
    if (size & 8)
        COPY_WORD(0), COPY_WORD(4), from += 8, to += 8;
    if (size & 4)
        COPY_WORD(0), from += 4, to += 4;
    if (size & 2)
        to[0] = from[0], to[1] = from[1], from += 2, to += 2;
    if (size & 1)
        *to = *from;
    return destination;
}
