#include "../../library.h"

void *_Znwj(size_t), _ZdlPv(void *);

struct valarray {
    size_t *first, *end;
};

/* valarray<size_t>::resize(), the one member that libc++ does not instantiate in the program */
PUBLIC void _ZNSt3__18valarrayIjE6resizeEjj(struct valarray *array, size_t count, size_t value)
{
    _ZdlPv(array->first);
    array->first = array->end = count ? _Znwj(count <= -1u / sizeof value ? count * sizeof value : -1u) : NULL;
    while (count--)
        *array->end++ = value;
}
