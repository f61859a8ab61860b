/* Other ways to ask for memory. They are apart from malloc so as to work with a program's own. */
#include "../failure.h"
#include <stdlib.h>

PUBLIC void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }

PUBLIC int posix_memalign(void **result, size_t alignment, size_t size)
{
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return EINVAL;
    void *memory = aligned_alloc(alignment, size);
    if (!memory)
        return ENOMEM;
    *result = memory;
    return 0;
}

PUBLIC void *reallocarray(void *memory, size_t count, size_t size)
{
    return high_word((u64)count * size) ? fail_with_null(ENOMEM) : realloc(memory, count * size);
}
