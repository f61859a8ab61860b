#ifndef _CTYPE_H
#define _CTYPE_H

#include <bits/common.h>

__TRAX_BEGIN_C
int isalnum(int), isalpha(int), isascii(int), isblank(int), iscntrl(int), isdigit(int), isgraph(int);
int islower(int), isprint(int), ispunct(int), isspace(int), isupper(int), isxdigit(int);
int toascii(int), tolower(int), toupper(int);

/* The library defines __TRAX_CTYPE, and so compiles these for the calls that are not inlined. */
#if !defined __TRAX_CTYPE && defined __OPTIMIZE__ && !defined __OPTIMIZE_SIZE__
#define __TRAX_CTYPE extern __inline__ __attribute__((__gnu_inline__, __artificial__))
#endif
#ifdef __TRAX_CTYPE
#define __TRAX_IN(c, first, last) ((unsigned)(c) - (first) <= (unsigned)((last) - (first)))
#define __TRAX_ALNUM(c) (__TRAX_IN((c) | 32, 'a', 'z') || __TRAX_IN(c, '0', '9'))
__TRAX_CTYPE int isalnum(int __c) { return __TRAX_ALNUM(__c); }
__TRAX_CTYPE int isalpha(int __c) { return __TRAX_IN(__c | 32, 'a', 'z'); }
__TRAX_CTYPE int isascii(int __c) { return __TRAX_IN(__c, 0, 127); }
__TRAX_CTYPE int isblank(int __c) { return __c == ' ' || __c == '\t'; }
__TRAX_CTYPE int iscntrl(int __c) { return __TRAX_IN(__c, 0, 31) || __c == 127; }
__TRAX_CTYPE int isdigit(int __c) { return __TRAX_IN(__c, '0', '9'); }
__TRAX_CTYPE int isgraph(int __c) { return __TRAX_IN(__c, '!', '~'); }
__TRAX_CTYPE int islower(int __c) { return __TRAX_IN(__c, 'a', 'z'); }
__TRAX_CTYPE int isprint(int __c) { return __TRAX_IN(__c, ' ', '~'); }
__TRAX_CTYPE int ispunct(int __c) { return __TRAX_IN(__c, '!', '~') && !__TRAX_ALNUM(__c); }
__TRAX_CTYPE int isspace(int __c) { return __c == ' ' || __TRAX_IN(__c, '\t', '\r'); }
__TRAX_CTYPE int isupper(int __c) { return __TRAX_IN(__c, 'A', 'Z'); }
__TRAX_CTYPE int isxdigit(int __c) { return __TRAX_IN(__c, '0', '9') || __TRAX_IN(__c | 32, 'a', 'f'); }
__TRAX_CTYPE int toascii(int __c) { return __c & 127; }
__TRAX_CTYPE int tolower(int __c) { return __TRAX_IN(__c, 'A', 'Z') ? __c + 32 : __c; }
__TRAX_CTYPE int toupper(int __c) { return __TRAX_IN(__c, 'a', 'z') ? __c - 32 : __c; }
#endif
__TRAX_END_C

#endif
