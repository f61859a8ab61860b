/* The machine has no files, and its standard input is empty. */
#ifndef _STDIO_H
#define _STDIO_H

#include <bits/common.h>

#define EOF (-1)
#define BUFSIZ 256
#define FILENAME_MAX 256
#define FOPEN_MAX 8
#define L_tmpnam 20
#define TMP_MAX 25
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

typedef struct __trax_file FILE;
typedef long fpos_t;

__TRAX_BEGIN_C
extern FILE *const stdin, *const stdout, *const stderr;

int printf(const char *, ...) __TRAX_PRINTS(1, 2);
int fprintf(FILE *, const char *, ...) __TRAX_PRINTS(2, 3);
int sprintf(char *, const char *, ...) __TRAX_PRINTS(2, 3);
int snprintf(char *, size_t, const char *, ...) __TRAX_PRINTS(3, 4);
int vprintf(const char *, __builtin_va_list);
int vfprintf(FILE *, const char *, __builtin_va_list);
int vsprintf(char *, const char *, __builtin_va_list);
int vsnprintf(char *, size_t, const char *, __builtin_va_list);

int scanf(const char *, ...), fscanf(FILE *, const char *, ...), sscanf(const char *, const char *, ...);
int vscanf(const char *, __builtin_va_list);
int vfscanf(FILE *, const char *, __builtin_va_list);
int vsscanf(const char *, const char *, __builtin_va_list);

int putchar(int), putc(int, FILE *), fputc(int, FILE *);
int puts(const char *), fputs(const char *, FILE *);
size_t fwrite(const void *, size_t, size_t, FILE *);
void perror(const char *);

int getchar(void), getc(FILE *), fgetc(FILE *), ungetc(int, FILE *);
char *fgets(char *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *);

int fflush(FILE *), feof(FILE *), ferror(FILE *);
int setvbuf(FILE *, char *, int, size_t);
void setbuf(FILE *, char *), clearerr(FILE *);

FILE *fopen(const char *, const char *), *freopen(const char *, const char *, FILE *), *tmpfile(void);
int fclose(FILE *), remove(const char *), rename(const char *, const char *);
char *tmpnam(char *);
int fseek(FILE *, long, int), fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
long ftell(FILE *);
void rewind(FILE *);

#ifdef __TRAX_POSIX
typedef int ssize_t;
typedef long off_t;

int dprintf(int, const char *, ...) __TRAX_PRINTS(2, 3);
int vdprintf(int, const char *, __builtin_va_list);
int asprintf(char **, const char *, ...) __TRAX_PRINTS(2, 3);
int vasprintf(char **, const char *, __builtin_va_list);
ssize_t getline(char **, size_t *, FILE *), getdelim(char **, size_t *, int, FILE *);
FILE *fdopen(int, const char *), *popen(const char *, const char *);
int fileno(FILE *), pclose(FILE *), fseeko(FILE *, off_t, int);
off_t ftello(FILE *);
void flockfile(FILE *), funlockfile(FILE *), setlinebuf(FILE *);
int getc_unlocked(FILE *), getchar_unlocked(void), putc_unlocked(int, FILE *), putchar_unlocked(int);
#endif
__TRAX_END_C

#define stdin stdin
#define stdout stdout
#define stderr stderr

#endif
