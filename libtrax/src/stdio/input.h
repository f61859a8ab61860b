/* Reading a stream, by bytes or by wide characters. */
#pragma once
#include "stream.h"

extern struct standard_input {
    int put_back;
    char has_character, has_ended;
} __trax_input;

INLINE int next_character(FILE *stream)
{
    if (!is_input(stream))
        return EOF;
    __trax_input.has_ended = !__trax_input.has_character;
    __trax_input.has_character = 0;
    return __trax_input.has_ended ? EOF : __trax_input.put_back;
}

INLINE int put_back(int c, FILE *stream)
{
    if (!is_input(stream) || __trax_input.has_character)
        return EOF;
    __trax_input = (struct standard_input){.put_back = c, .has_character = 1};
    return c;
}
