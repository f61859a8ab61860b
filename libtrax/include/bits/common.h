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

#endif
