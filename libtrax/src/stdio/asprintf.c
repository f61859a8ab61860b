#include "variadic.h"
#include <stdio.h>
#include <stdlib.h>

static int print(char **text, const char *format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    *text = length < 0 ? NULL : malloc(length + 1);
    return *text ? vsprintf(*text, format, arguments) : -1;
}

PUBLIC int vasprintf(char **text, const char *format, va_list arguments)
{
    return print(text, format, arguments);
}

PUBLIC int asprintf(char **text, const char *format, ...)
{
    FORWARD_AFTER(format, print(text, format, arguments));
}
