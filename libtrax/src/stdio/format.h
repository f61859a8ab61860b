/* What the printf family shares with its floating-point half. */
#pragma once
#include "../library.h"
#include <stdarg.h>
#include <stdio.h>

/* Where text goes: to a stream or, without one, to as much of a buffer as there is. */
struct sink {
    FILE *stream;
    char *buffer;
    size_t room, count;
};

struct conversion {
    char left, zero_padded, alternate;
    char sign; /* what precedes a number that is not negative: '+', ' ' or 0 */
    char size; /* of an integer argument, in bytes */
    char is_long;
    char letter;
    int width;
    int precision; /* negative if absent */
};

int __trax_format(struct sink *sink, const char *format, va_list arguments);
void __trax_emit(struct sink *sink, char c);
void __trax_emit_text(struct sink *sink, const char *text, int length);

/* Writes what precedes a field's body: padding and a prefix. Returns the padding due after the body. */
int __trax_begin_field(struct sink *sink, const struct conversion *how, const char *prefix, int body_length);

INLINE char digit_character(int digit, int upper)
{
    return digit < 10 ? '0' + digit : (upper ? 'A' : 'a') + digit - 10;
}

/* The body of a variadic function that hands its `arguments` on. */
#define FORWARD_AFTER(last, call) \
    va_list arguments;            \
    va_start(arguments, last);    \
    int length = call;            \
    va_end(arguments);            \
    return length
