/* C++'s delete, under its mangled names. Every virtual destructor mentions it, so it must not bring in the heap. */
#include "../library.h"

IF_LINKED void free(void *);

/* delete and delete[] */
PUBLIC void _ZdlPv(void *block)
{
    if (free)
        free(block);
}
PUBLIC void _ZdaPv(void *block) { _ZdlPv(block); }

/* With the size */
PUBLIC void _ZdlPvj(void *block, size_t size) { _ZdlPv(block); }
PUBLIC void _ZdaPvj(void *block, size_t size) { _ZdaPv(block); }

/* With std::align_val_t, without the size and with it */
PUBLIC void _ZdlPvSt11align_val_t(void *block, size_t align) { _ZdlPv(block); }
PUBLIC void _ZdaPvSt11align_val_t(void *block, size_t align) { _ZdlPvSt11align_val_t(block, align); }
PUBLIC void _ZdlPvjSt11align_val_t(void *block, size_t size, size_t align) { _ZdlPvSt11align_val_t(block, align); }
PUBLIC void _ZdaPvjSt11align_val_t(void *block, size_t size, size_t align) { _ZdaPvSt11align_val_t(block, align); }

/* With std::nothrow, without an alignment and with one */
PUBLIC void _ZdlPvRKSt9nothrow_t(void *block, const void *tag) { _ZdlPv(block); }
PUBLIC void _ZdaPvRKSt9nothrow_t(void *block, const void *tag) { _ZdaPv(block); }
PUBLIC void _ZdlPvSt11align_val_tRKSt9nothrow_t(void *block, size_t align, const void *tag) { _ZdlPvSt11align_val_t(block, align); }
PUBLIC void _ZdaPvSt11align_val_tRKSt9nothrow_t(void *block, size_t align, const void *tag) { _ZdaPvSt11align_val_t(block, align); }
