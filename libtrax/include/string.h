#ifndef _STRING_H
#define _STRING_H

#include <bits/common.h>

__TRAX_BEGIN_C
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t), *memchr(const void *, int, size_t);
int memcmp(const void *, const void *, size_t);

size_t strlen(const char *);
char *strcpy(char *, const char *), *strncpy(char *, const char *, size_t);
char *strcat(char *, const char *), *strncat(char *, const char *, size_t);
int strcmp(const char *, const char *), strncmp(const char *, const char *, size_t);
int strcoll(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);

char *strchr(const char *, int), *strrchr(const char *, int);
char *strstr(const char *, const char *), *strpbrk(const char *, const char *);
size_t strspn(const char *, const char *), strcspn(const char *, const char *);
char *strtok(char *, const char *), *strerror(int);

#ifdef __TRAX_POSIX
size_t strnlen(const char *, size_t);
void *mempcpy(void *, const void *, size_t);
char *stpcpy(char *, const char *), *strdup(const char *), *strndup(const char *, size_t);
char *strtok_r(char *, const char *, char **);
char *stpncpy(char *, const char *, size_t), *strsep(char **, const char *);
void *memccpy(void *, const void *, int, size_t);
#endif

#ifdef __TRAX_GNU
void *memrchr(const void *, int, size_t), *memmem(const void *, size_t, const void *, size_t);
char *strchrnul(const char *, int), *strcasestr(const char *, const char *);
#endif
__TRAX_END_C

#ifdef __TRAX_POSIX
#include <strings.h>
#endif

#endif
