/* What several standard headers must each declare. Not for programs to include. */
#ifndef __TRAX_COMMON_H
#define __TRAX_COMMON_H

typedef __SIZE_TYPE__ size_t;

#ifdef __cplusplus
#define __TRAX_BEGIN_C extern "C" {
#define __TRAX_END_C }
#define NULL __null
#else
#define __TRAX_BEGIN_C
#define __TRAX_END_C
#define NULL ((void *)0)
typedef __WCHAR_TYPE__ wchar_t;
#endif

/* The standard headers declare POSIX's and GNU's names when glibc's would. */
#if defined _GNU_SOURCE || defined __cplusplus
#define __TRAX_GNU 1
#endif
#if !defined __STRICT_ANSI__ || defined __TRAX_GNU || defined _DEFAULT_SOURCE || defined _BSD_SOURCE || \
    defined _POSIX_SOURCE || defined _POSIX_C_SOURCE || defined _XOPEN_SOURCE
#define __TRAX_POSIX 1
#endif

#define __TRAX_PRINTS(format, first) __attribute__((__format__(__printf__, format, first)))

#endif
