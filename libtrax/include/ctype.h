#ifndef _CTYPE_H
#define _CTYPE_H

#include <bits/common.h>

__TRAX_BEGIN_C
int isalnum(int), isalpha(int), isascii(int), isblank(int), iscntrl(int), isdigit(int), isgraph(int);
int islower(int), isprint(int), ispunct(int), isspace(int), isupper(int), isxdigit(int);
int toascii(int), tolower(int), toupper(int);
__TRAX_END_C

#endif
