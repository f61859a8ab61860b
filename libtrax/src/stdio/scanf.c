#include "scan.h"

PUBLIC int vsscanf(const char *text, const char *format, va_list arguments)
{
    return __trax_scan(text, format, 0, arguments);
}

PUBLIC int vfscanf(FILE *stream, const char *format, va_list arguments)
{
    return __trax_scan_stream(stream, format, 0, arguments);
}

PUBLIC int vscanf(const char *format, va_list arguments)
{
    return __trax_scan_stream(stdin, format, 0, arguments);
}

PUBLIC int sscanf(const char *text, const char *format, ...)
{
    FORWARD_AFTER(format, __trax_scan(text, format, 0, arguments));
}

PUBLIC int fscanf(FILE *stream, const char *format, ...)
{
    FORWARD_AFTER(format, __trax_scan_stream(stream, format, 0, arguments));
}

PUBLIC int scanf(const char *format, ...)
{
    FORWARD_AFTER(format, __trax_scan_stream(stdin, format, 0, arguments));
}
