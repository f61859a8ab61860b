/* Wide formats become UTF-8 for the narrow formatters, whose output is decoded again. */
#include "../stdio/console.h"
#include "../stdio/format.h"
#include "utf8.h"
#include <limits.h>
#include <stdlib.h>
#include <time.h>
#include <wchar.h>

IF_LINKED void __trax_put(FILE *stream, char c);

#define INVALID ((size_t)-1)

struct wide_sink {
    struct sink sink; /* its buffer is of wchar_t, and it counts those */
    mbstate_t state;
    int has_failed;
};

void __trax_emit_wide(struct sink *sink, char byte)
{
    struct wide_sink *wide = (struct wide_sink *)sink;
    if (sink->stream)
        __trax_put(sink->stream, byte);
    wchar_t *next = sink->count < sink->room ? (wchar_t *)sink->buffer + sink->count : NULL;
    wide->has_failed |= mbrtowc(next, &byte, 1, &wide->state) == INVALID;
    sink->count += mbsinit(&wide->state);
}

void __trax_measure_in_bytes(struct conversion *how, const char *text)
{
    const wchar_t *wide = (const wchar_t *)text;
    int characters = 0, bytes = 0;
    for (; characters != how->precision && (how->is_long ? wide[characters] : text[bytes]); characters++) {
        bytes += how->is_long ? utf8_length(wide[characters]) : 1;
        while (!how->is_long && is_continuation(text[bytes]))
            bytes++;
    }
    how->precision = bytes;
    how->width += bytes - characters;
}

int __trax_format_wide(FILE *stream, wchar_t *buffer, size_t size, const wchar_t *format, va_list arguments)
{
    size_t length = wcstombs(NULL, format, 0);
    if (length == INVALID)
        return -1;
    char narrow[length + 1];
    wcstombs(narrow, format, length + 1);
    struct wide_sink wide = {{.stream = stream, .buffer = (char *)buffer, .room = size, .is_wide = 1}};
    int count = __trax_format(&wide.sink, narrow, arguments);
    if (size)
        buffer[wide.sink.count < size ? wide.sink.count : size - 1] = 0;
    return wide.has_failed || (!stream && wide.sink.count >= size) ? -1 : count;
}

PUBLIC int vswprintf(wchar_t *buffer, size_t size, const wchar_t *format, va_list arguments)
{
    return __trax_format_wide(NULL, buffer, size, format, arguments);
}

PUBLIC int swprintf(wchar_t *buffer, size_t size, const wchar_t *format, ...)
{
    FORWARD_AFTER(format, __trax_format_wide(NULL, buffer, size, format, arguments));
}

PUBLIC size_t wcsftime(wchar_t *buffer, size_t size, const wchar_t *format, const struct tm *date)
{
    size_t length = wcstombs(NULL, format, 0);
    if (length == INVALID || !size)
        return 0;
    /* Only the format's own characters can take more than a byte. */
    char narrow[length + 1], text[size + length];
    wcstombs(narrow, format, length + 1);
    if (!strftime(text, sizeof text, narrow, date))
        return *buffer = 0;
    size_t count = mbstowcs(buffer, text, size);
    return count < size ? count : 0;
}
