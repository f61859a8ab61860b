/* Output only: the machine has no files and no input. */
#ifndef _STDIO_H
#define _STDIO_H

#include <bits/common.h>

#define EOF (-1)
#define BUFSIZ 256
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2

typedef struct __trax_file FILE;

#define __TRAX_PRINTS(format, first) __attribute__((__format__(__printf__, format, first)))

__TRAX_BEGIN_C
extern FILE *const stdout, *const stderr;

int printf(const char *, ...) __TRAX_PRINTS(1, 2);
int fprintf(FILE *, const char *, ...) __TRAX_PRINTS(2, 3);
int sprintf(char *, const char *, ...) __TRAX_PRINTS(2, 3);
int snprintf(char *, size_t, const char *, ...) __TRAX_PRINTS(3, 4);
int vprintf(const char *, __builtin_va_list);
int vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);

int putchar(int), putc(int, FILE *), fputc(int, FILE *);
int puts(const char *), fputs(const char *, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
void perror(const char *);

int fflush(FILE *);
int setvbuf(FILE *, char *, int, size_t);
void setbuf(FILE *, char *);
__TRAX_END_C

#define stdout stdout
#define stderr stderr

#endif
