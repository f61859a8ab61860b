/* C++'s new, under its mangled names. A program may replace any form, and the array forms then follow. */
#include <stdio.h>
#include <stdlib.h>

#include "../library.h"

static void *require(void *block)
{
    if (!block) {
        fputs("operator new: out of memory\n", stderr);
        abort();
    }
    return block;
}

/* new and new[] */
PUBLIC void *_Znwj(size_t size) { return require(malloc(size ? size : 1)); }
PUBLIC void *_Znaj(size_t size) { return _Znwj(size); }

/* With std::nothrow */
PUBLIC const char _ZSt7nothrow = 0;
PUBLIC void *_ZnwjRKSt9nothrow_t(size_t size, const void *tag) { return malloc(size ? size : 1); }
PUBLIC void *_ZnajRKSt9nothrow_t(size_t size, const void *tag) { return _ZnwjRKSt9nothrow_t(size, tag); }

/* With std::align_val_t */
PUBLIC void *_ZnwjSt11align_val_t(size_t size, size_t align) { return require(aligned_alloc(align, size ? size : 1)); }
PUBLIC void *_ZnajSt11align_val_t(size_t size, size_t align) { return _ZnwjSt11align_val_t(size, align); }
