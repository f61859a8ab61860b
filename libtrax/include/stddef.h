#ifndef _STDDEF_H
#define _STDDEF_H

#include <bits/common.h>

typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef double max_align_t;

#define offsetof(type, member) __builtin_offsetof(type, member)

#endif
