/* What the printf family shares with its floating-point half and its wide twin. */
#pragma once
#include "stream.h"
#include "variadic.h"

/* Where text goes: to a stream or, without one, to as much of a buffer as there is. */
struct sink {
    FILE *stream;
    char *buffer;
    size_t room, count;
    int is_wide;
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

/* For a wide sink: to a stream or, without one, to a buffer. Such a sink's widths count characters. */
int __trax_format_wide(FILE *stream, wchar_t *buffer, size_t size, const wchar_t *format, va_list arguments);
void __trax_emit_wide(struct sink *sink, char byte);
void __trax_measure_in_bytes(struct conversion *how, const char *text);

INLINE char digit_character(int digit, int upper)
{
    return digit < 10 ? '0' + digit : (upper ? 'A' : 'a') + digit - 10;
}
