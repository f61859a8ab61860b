#ifndef _LIBGEN_H
#define _LIBGEN_H

#include <bits/common.h>

__TRAX_BEGIN_C
char *basename(char *), *dirname(char *);
__TRAX_END_C

#endif
