#include "../stdio/scan.h"

PUBLIC int vswscanf(const wchar_t *text, const wchar_t *format, va_list arguments)
{
    return __trax_scan(text, format, 1, arguments);
}

PUBLIC int vfwscanf(FILE *stream, const wchar_t *format, va_list arguments)
{
    return __trax_scan_stream(stream, format, 1, arguments);
}

PUBLIC int vwscanf(const wchar_t *format, va_list arguments)
{
    return __trax_scan_stream(stdin, format, 1, arguments);
}

PUBLIC int swscanf(const wchar_t *text, const wchar_t *format, ...)
{
    FORWARD_AFTER(format, __trax_scan(text, format, 1, arguments));
}

PUBLIC int fwscanf(FILE *stream, const wchar_t *format, ...)
{
    FORWARD_AFTER(format, __trax_scan_stream(stream, format, 1, arguments));
}

PUBLIC int wscanf(const wchar_t *format, ...)
{
    FORWARD_AFTER(format, __trax_scan_stream(stdin, format, 1, arguments));
}
