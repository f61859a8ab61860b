#ifndef _ERRNO_H
#define _ERRNO_H

#include <bits/common.h>

#define ENOMEM 12
#define EINVAL 22
#define EDOM 33
#define ERANGE 34
#define EOVERFLOW 75
#define EILSEQ 84

__TRAX_BEGIN_C
extern int errno;
__TRAX_END_C
#define errno errno

#endif
