/* Unformatted output. */
#include "console.h"

static int put_character(int c, FILE *stream)
{
    if (is_input(stream))
        return EOF;
    __trax_put(stream, c);
    return (unsigned char)c;
}

static int put_string(const char *text, FILE *stream)
{
    int length = 0;
    while (text[length])
        __trax_put(stream, text[length++]);
    return length;
}

PUBLIC int fputc(int c, FILE *stream) { return put_character(c, stream); }
PUBLIC int putc(int c, FILE *stream) { return put_character(c, stream); }
PUBLIC int putchar(int c) { return put_character(c, stdout); }
PUBLIC int putc_unlocked(int c, FILE *stream) { return put_character(c, stream); }
PUBLIC int putchar_unlocked(int c) { return put_character(c, stdout); }

PUBLIC int fputs(const char *text, FILE *stream)
{
    return is_input(stream) ? EOF : (put_string(text, stream), 1);
}

PUBLIC int puts(const char *text)
{
    int length = put_string(text, stdout);
    __trax_put(stdout, '\n');
    return length + 1;
}

PUBLIC size_t fwrite(const void *data, size_t size, size_t count, FILE *stream)
{
    if (is_input(stream))
        return 0;
    for (size_t i = 0; i < size * count; i++)
        __trax_put(stream, ((const char *)data)[i]);
    return size ? count : 0;
}
