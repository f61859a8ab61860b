/* The types of wide literals. There are no wide streams or locales. */
#ifndef _WCHAR_H
#define _WCHAR_H

#include <bits/common.h>
#include <stdint.h>

typedef unsigned wint_t;

#define WEOF 0xffffffffU

__TRAX_BEGIN_C
size_t wcslen(const wchar_t *);
int wcscmp(const wchar_t *, const wchar_t *);
__TRAX_END_C

#endif
