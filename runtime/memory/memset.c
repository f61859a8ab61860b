#include "access.h"

void *memset(void *destination, int byte, u32 size)
{
    char *to = destination;
    u32 word = (byte & 0xff) * 0x01010101u;
    for (char *end = to + (size & ~7u); to != end; to += 8)
        WORD_AT(to) = WORD_AT(to + 4) = word;
    if (size & 4)
        WORD_AT(to) = word, to += 4;
    for (char *end = to + (size & 3); to != end;)
        *to++ = byte;
    return destination;
}
