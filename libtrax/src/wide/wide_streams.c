/* Wide output goes to the console as UTF-8, so a stream has no orientation, and may mix both kinds. */
#include "../stdio/format.h"
#include "../stdio/input.h"
#include <limits.h>
#include <stdlib.h>
#include <wchar.h>

static wint_t put(wchar_t c, FILE *stream)
{
    char bytes[MB_LEN_MAX];
    int length = wctomb(bytes, c);
    return length > 0 && fwrite(bytes, length, 1, stream) ? c : WEOF;
}

static int print(FILE *stream, const wchar_t *format, va_list arguments)
{
    return is_input(stream) ? -1 : __trax_format_wide(stream, NULL, 0, format, arguments);
}

PUBLIC int fwide(FILE *stream, int mode) { return mode; }

PUBLIC wint_t fputwc(wchar_t c, FILE *stream) { return put(c, stream); }
PUBLIC wint_t putwc(wchar_t c, FILE *stream) { return put(c, stream); }
PUBLIC wint_t putwchar(wchar_t c) { return put(c, stdout); }

PUBLIC int fputws(const wchar_t *text, FILE *stream)
{
    for (; *text; text++)
        if (put(*text, stream) == WEOF)
            return EOF;
    return 1;
}

PUBLIC wint_t fgetwc(FILE *stream) { return next_character(stream); }
PUBLIC wint_t getwc(FILE *stream) { return next_character(stream); }
PUBLIC wint_t getwchar(void) { return next_character(stdin); }
PUBLIC wint_t ungetwc(wint_t c, FILE *stream) { return c == WEOF ? WEOF : put_back(c, stream); }

PUBLIC wchar_t *fgetws(wchar_t *buffer, int size, FILE *stream)
{
    int length = 0;
    for (int c = 0; length < size - 1 && c != '\n' && (c = next_character(stream)) != EOF;)
        buffer[length++] = c;
    if (!length && size != 1)
        return NULL;
    buffer[length] = 0;
    return buffer;
}

PUBLIC int vwprintf(const wchar_t *format, va_list arguments) { return print(stdout, format, arguments); }
PUBLIC int wprintf(const wchar_t *format, ...) { FORWARD_AFTER(format, print(stdout, format, arguments)); }

PUBLIC int vfwprintf(FILE *stream, const wchar_t *format, va_list arguments)
{
    return print(stream, format, arguments);
}

PUBLIC int fwprintf(FILE *stream, const wchar_t *format, ...)
{
    FORWARD_AFTER(format, print(stream, format, arguments));
}
