#include "format.h"

#define UNLIMITED ((size_t)-1)

static int print(char *buffer, size_t size, const char *format, va_list arguments)
{
    struct sink sink = {.buffer = buffer, .room = size};
    int length = __trax_format(&sink, format, arguments);
    if (size)
        buffer[sink.count < size ? sink.count : size - 1] = 0;
    return length;
}

PUBLIC int vsnprintf(char *buffer, size_t size, const char *format, va_list arguments)
{
    return print(buffer, size, format, arguments);
}

PUBLIC int vsprintf(char *buffer, const char *format, va_list arguments)
{
    return print(buffer, UNLIMITED, format, arguments);
}

PUBLIC int snprintf(char *buffer, size_t size, const char *format, ...)
{
    FORWARD_AFTER(format, print(buffer, size, format, arguments));
}

PUBLIC int sprintf(char *buffer, const char *format, ...)
{
    FORWARD_AFTER(format, print(buffer, UNLIMITED, format, arguments));
}
