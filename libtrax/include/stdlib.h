#ifndef _STDLIB_H
#define _STDLIB_H

#include <alloca.h>
#ifdef __TRAX_POSIX
#include <sys/types.h>
#endif

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define MB_CUR_MAX ((size_t)4)

typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;

__TRAX_BEGIN_C
void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), *aligned_alloc(size_t, size_t);
void free(void *);

__attribute__((__noreturn__)) void abort(void), exit(int), _Exit(int), quick_exit(int);
int atexit(void (*)(void)), at_quick_exit(void (*)(void));
char *getenv(const char *);
int system(const char *);

int atoi(const char *);
long atol(const char *), strtol(const char *, char **, int);
long long atoll(const char *), strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);
float strtof(const char *, char **);
double atof(const char *), strtod(const char *, char **);
long double strtold(const char *, char **);

void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));

int abs(int);
long labs(long);
long long llabs(long long);
div_t div(int, int);
ldiv_t ldiv(long, long);
lldiv_t lldiv(long long, long long);

int rand(void);
void srand(unsigned);

int mblen(const char *, size_t), mbtowc(wchar_t *, const char *, size_t), wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t), wcstombs(char *, const wchar_t *, size_t);

#ifdef __TRAX_POSIX
double drand48(void), erand48(unsigned short[3]);
long lrand48(void), nrand48(unsigned short[3]), mrand48(void), jrand48(unsigned short[3]);
void srand48(long), lcong48(unsigned short[7]);
unsigned short *seed48(unsigned short[3]);
long random(void);
void srandom(unsigned);
int rand_r(unsigned *);

int posix_memalign(void **, size_t, size_t);
void *reallocarray(void *, size_t, size_t);
int mkstemp(char *);
char *realpath(const char *, char *);
#endif
__TRAX_END_C

#ifdef __cplusplus
#include <bits/overloads.h>
#endif

#endif
