#include "format.h"

INLINE int print(FILE *stream, const char *format, va_list arguments)
{
    return __trax_format(&(struct sink){.stream = stream}, format, arguments);
}

INLINE int print_to_any(FILE *stream, const char *format, va_list arguments)
{
    return is_input(stream) ? -1 : print(stream, format, arguments);
}

PUBLIC int vfprintf(FILE *stream, const char *format, va_list arguments)
{
    return print_to_any(stream, format, arguments);
}
PUBLIC int vprintf(const char *format, va_list arguments) { return print(stdout, format, arguments); }
PUBLIC int fprintf(FILE *stream, const char *format, ...)
{
    FORWARD_AFTER(format, print_to_any(stream, format, arguments));
}
PUBLIC int printf(const char *format, ...) { FORWARD_AFTER(format, print(stdout, format, arguments)); }
