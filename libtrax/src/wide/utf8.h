/* The multibyte encoding. */
#pragma once
#include "../library.h"

INLINE int utf8_length(u32 c) { return 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000); }
INLINE int is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/* The byte of a character that has this many after it. */
INLINE char utf8_byte(u32 c, int following)
{
    u32 bits = c >> 6 * following;
    if (following < utf8_length(c) - 1)
        return 0x80 | (bits & 0x3f);
    return following ? 0xff80 >> following | bits : bits;
}
