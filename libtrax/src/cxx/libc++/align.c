#include "../../library.h"

/* std::align() */
PUBLIC void *_ZNSt3__15alignEjjRPvRj(size_t alignment, size_t size, char **pointer, size_t *space)
{
    size_t padding = -(size_t)*pointer & (alignment - 1);
    if (size > *space || padding > *space - size)
        return NULL;
    *space -= padding;
    return *pointer += padding;
}
