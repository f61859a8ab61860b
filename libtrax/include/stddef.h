#ifndef _STDDEF_H
#define _STDDEF_H

#include <bits/common.h>

typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef double max_align_t;

#if defined __STDC_VERSION__ && __STDC_VERSION__ >= 202311L
typedef typeof(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif

#define offsetof(type, member) __builtin_offsetof(type, member)

#endif
