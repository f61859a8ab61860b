/* Standard input, which holds nothing but a character that the program has put back. */
#include "input.h"
#include <stdlib.h>

struct standard_input __trax_input;

PUBLIC int fgetc(FILE *stream) { return next_character(stream); }
PUBLIC int getc(FILE *stream) { return next_character(stream); }
PUBLIC int getc_unlocked(FILE *stream) { return next_character(stream); }
PUBLIC int getchar(void) { return next_character(stdin); }
PUBLIC int getchar_unlocked(void) { return next_character(stdin); }
PUBLIC int ungetc(int c, FILE *stream) { return c == EOF ? EOF : put_back((unsigned char)c, stream); }

PUBLIC int feof(FILE *stream) { return is_input(stream) && __trax_input.has_ended; }
PUBLIC int ferror(FILE *stream) { return 0; }

PUBLIC void clearerr(FILE *stream)
{
    if (is_input(stream))
        __trax_input.has_ended = 0;
}

/* Stops after the delimiter, if that is not EOF. */
static size_t read_until(int delimiter, char *buffer, size_t limit, FILE *stream)
{
    size_t length = 0;
    for (int c; length < limit && (c = next_character(stream)) != EOF;) {
        buffer[length++] = c;
        if (c == delimiter)
            break;
    }
    return length;
}

PUBLIC size_t fread(void *buffer, size_t size, size_t count, FILE *stream)
{
    return size ? read_until(EOF, buffer, size * count, stream) / size : 0;
}

PUBLIC char *fgets(char *buffer, int size, FILE *stream)
{
    size_t length = size > 1 ? read_until('\n', buffer, size - 1, stream) : 0;
    if (!length && size != 1)
        return NULL;
    buffer[length] = 0;
    return buffer;
}

static ssize_t read_record(char **buffer, size_t *size, int delimiter, FILE *stream)
{
    enum { LONGEST_RECORD = 1 };
    if (!*buffer || *size <= LONGEST_RECORD) {
        char *grown = realloc(*buffer, LONGEST_RECORD + 1);
        if (!grown)
            return -1;
        *buffer = grown;
        *size = LONGEST_RECORD + 1;
    }
    size_t length = read_until(delimiter, *buffer, -1, stream);
    (*buffer)[length] = 0;
    return length ? length : -1;
}

PUBLIC ssize_t getline(char **buffer, size_t *size, FILE *stream)
{
    return read_record(buffer, size, '\n', stream);
}

PUBLIC ssize_t getdelim(char **buffer, size_t *size, int delimiter, FILE *stream)
{
    return read_record(buffer, size, delimiter, stream);
}
