#ifndef _STRINGS_H
#define _STRINGS_H

#include <bits/common.h>

__TRAX_BEGIN_C
int strcasecmp(const char *, const char *), strncasecmp(const char *, const char *, size_t);
int ffs(int), ffsl(long), ffsll(long long);
int bcmp(const void *, const void *, size_t);
void bcopy(const void *, void *, size_t), bzero(void *, size_t);
__TRAX_END_C

#endif
