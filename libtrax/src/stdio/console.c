/* Output. simtrax starts a new line for each PRINTF, so text waits here until its line is whole. */
#include "console.h"
#include <stdlib.h>

enum { NO_NEWLINE = 1, FLUSH = 4 }; /* hints to trax-sim, as in toolchain/target/trax.py */
enum { MAX_ESCAPES = 8 };

static const FILE streams[] = {{0}, {TO_STDERR}};
PUBLIC FILE *const stdout = (FILE *)&streams[0];
PUBLIC FILE *const stderr = (FILE *)&streams[1];

/* A format for PRINTF, which can print '%' and the null character only through "%c". */
static struct {
    int length, hints, escapes, escaped;
    char text[BUFSIZ];
} line;

void __trax_print(const int *arguments, int hints);
/* Lets trax-sim show a line even if the run ends before the line does. */
void __trax_buffered(char c, int hints);

/* The two simtrax generations look for the arguments two words apart, so every word holds the same one. */
__attribute__((noinline)) static void send(int hints)
{
    int arguments[3 + MAX_ESCAPES];
    arguments[0] = (int)line.text;
    for (int i = 1; i < 3 + line.escapes; i++)
        arguments[i] = line.escaped;
    line.text[line.length] = 0;
    __trax_print(arguments, line.hints | hints);
    line.length = line.escapes = 0;
}

void __trax_flush(void)
{
    if (line.length)
        send(NO_NEWLINE);
}

/* The start-up code calls exit only if it is linked, and exit flushes the last line. */
__attribute__((used)) static void (*const wants_exit)(int) = exit;

void __trax_put(FILE *stream, char c)
{
    if (stream->hints != line.hints) {
        __trax_flush();
        line.hints = stream->hints;
    }
    if (c == '\n') {
        send(0);
        return;
    }
    if (line.length > BUFSIZ - 3)
        __trax_flush();
    if (c == '%' || c == 0) {
        if (line.escapes == MAX_ESCAPES || (line.escapes && line.escaped != c))
            __trax_flush();
        line.escaped = c;
        line.escapes++;
        line.text[line.length++] = '%';
        line.text[line.length++] = 'c';
    } else {
        line.text[line.length++] = c;
    }
    __trax_buffered(c, line.hints);
}

PUBLIC int fflush(FILE *stream)
{
    if (line.length)
        send(NO_NEWLINE | FLUSH);
    return 0;
}

/* Both streams are always buffered by line: unbuffered, simtrax would show a line for each character. */
PUBLIC int setvbuf(FILE *stream, char *buffer, int mode, size_t size) { return 0; }
PUBLIC void setbuf(FILE *stream, char *buffer) {}
PUBLIC void setlinebuf(FILE *stream) {}
