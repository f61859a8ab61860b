/* std::shared_ptr's control block. Like the other files here, this has what libc++'s headers declare and leave to its
   compiled library, under the mangled names that its ABI fixes. */
#include "../../library.h"

struct control;

struct virtuals {
    void (*destructors[2])(struct control *);
    void (*destroy_object)(struct control *);
    void *get_deleter;
    void (*free_block)(struct control *);
};

/* Each count is one less than the truth. All the owners together count as one watcher. */
struct control {
    const struct virtuals *virtuals;
    long owners, watchers;
};

/* __shared_weak_count::__release_weak() */
PUBLIC void _ZNSt3__119__shared_weak_count14__release_weakEv(struct control *block)
{
    if (block->watchers-- == 0)
        block->virtuals->free_block(block);
}

/* __shared_weak_count::lock() */
PUBLIC struct control *_ZNSt3__119__shared_weak_count4lockEv(struct control *block)
{
    if (block->owners < 0)
        return NULL;
    block->owners++;
    return block;
}

/* __shared_weak_count::__get_deleter() and its destructor */
PUBLIC void *_ZNKSt3__119__shared_weak_count13__get_deleterERKSt9type_info(struct control *block, void *type) { return NULL; }
PUBLIC void _ZNSt3__119__shared_weak_countD2Ev(struct control *block) {}

/* The abstract bases' vtables. A block points to these only while it is constructed, when nothing reads them. */
PUBLIC void *const _ZTVNSt3__114__shared_countE[2] = {0};
PUBLIC void *const _ZTVNSt3__119__shared_weak_countE[2] = {0};
