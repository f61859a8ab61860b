/* C++'s new, under its mangled names. A program may replace any form, and those that rest on it then follow. */
#include <stdio.h>
#include <stdlib.h>

#include "../library.h"

/* Stands in for an exception: a nothrow form must call the plain one, which may be the program's or ours. */
static char may_give_null;

IF_LINKED int __trax_call_new_handler(void);

/* For when the heap is full. */
static int should_retry(void)
{
    if (__trax_call_new_handler && __trax_call_new_handler())
        return 1;
    if (may_give_null)
        return 0;
    fputs("operator new: out of memory\n", stderr);
    abort();
}

#define REQUIRE(call)                     \
    void *block;                          \
    do                                    \
        block = call;                     \
    while (!block && should_retry());     \
    return block

#define OR_NULL(call)        \
    may_give_null++;         \
    void *block = call;      \
    may_give_null--;         \
    return block

/* new and new[] */
PUBLIC void *_Znwj(size_t size) { REQUIRE(malloc(size ? size : 1)); }
PUBLIC void *_Znaj(size_t size) { return _Znwj(size); }

/* With std::align_val_t */
PUBLIC void *_ZnwjSt11align_val_t(size_t size, size_t align) { REQUIRE(aligned_alloc(align, size ? size : 1)); }
PUBLIC void *_ZnajSt11align_val_t(size_t size, size_t align) { return _ZnwjSt11align_val_t(size, align); }

/* Each of those with std::nothrow */
PUBLIC const char _ZSt7nothrow = 0;
PUBLIC void *_ZnwjRKSt9nothrow_t(size_t size, const void *tag) { OR_NULL(_Znwj(size)); }
PUBLIC void *_ZnajRKSt9nothrow_t(size_t size, const void *tag) { OR_NULL(_Znaj(size)); }

PUBLIC void *_ZnwjSt11align_val_tRKSt9nothrow_t(size_t size, size_t align, const void *tag)
{
    OR_NULL(_ZnwjSt11align_val_t(size, align));
}

PUBLIC void *_ZnajSt11align_val_tRKSt9nothrow_t(size_t size, size_t align, const void *tag)
{
    OR_NULL(_ZnajSt11align_val_t(size, align));
}
