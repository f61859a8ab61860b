#ifndef _MALLOC_H
#define _MALLOC_H

#include <stdlib.h>

__TRAX_BEGIN_C
void *memalign(size_t, size_t);
__TRAX_END_C

#endif
