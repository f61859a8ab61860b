#include "access.h"

#define FILL_16(at) (WORD_AT(at) = WORD_AT(at + 4) = WORD_AT(at + 8) = WORD_AT(at + 12) = word)

void *memset(void *destination, int byte, u32 size)
{
    char *to = destination;
    u32 word = (byte & 0xff) * 0x01010101u;
    if (size & ~15u) {
        for (char *end = to + (size & ~31u); to != end; to += 32)
            FILL_16(to), FILL_16(to + 16);
        if (size & 16)
            FILL_16(to), to += 16;
    }
    if (size & 8)
        WORD_AT(to) = WORD_AT(to + 4) = word, to += 8;
    if (size & 4)
        WORD_AT(to) = word, to += 4;
    if (size & 2)
        to[0] = to[1] = byte, to += 2;
    if (size & 1)
        *to = byte;
    return destination;
}
