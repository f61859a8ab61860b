/* The heap, which grows from the end of the data towards the stack. First fit, on a list in address order. */
#include "../library.h"
#include <errno.h>
#include <string.h>

/* A block starts at 4 modulo 8, so that what follows its size is aligned. */
struct block {
    size_t size;        /* a multiple of ALIGNMENT, this word included */
    struct block *next; /* only while it is free */
};

enum {
    ALIGNMENT = 8,
    HEADER = sizeof(size_t),
    MAX_REQUEST = 1 << 30,
};

/* From the linker: the end of the data, which is aligned; the lowest address that any chain of calls is known
   to reach; and the bytes that must stay free below the caller, where the stack has no such bound. */
extern char __heap_start[], __stack_bottom[], __heap_margin[];

char *__heap_break = __heap_start + HEADER; /* the first byte above the heap, which the stack's checks read */
static struct block *free_blocks;

INLINE struct block *block_of(void *memory) { return (struct block *)((char *)memory - HEADER); }
INLINE char *end_of(struct block *block) { return (char *)block + block->size; }
INLINE size_t block_size(size_t request) { return (request + HEADER + ALIGNMENT - 1) & -ALIGNMENT; }

static int grow_heap(size_t size)
{
    char here;
    int limit = (int)&here - (int)__heap_margin;
    if (limit > (int)__stack_bottom)
        limit = (int)__stack_bottom;
    if (limit - (int)__heap_break < (int)size)
        return 0;
    __heap_break += size;
    return 1;
}

/* The link to the first free block that ends at or above an address. */
static struct block **link_to(char *address)
{
    struct block **link = &free_blocks;
    while (*link && end_of(*link) < address)
        link = &(*link)->next;
    return link;
}

static void release(struct block *block)
{
    struct block **link = link_to((char *)block), *next = *link;
    if (next && end_of(next) == (char *)block) {
        next->size += block->size;
        block = next;
        next = next->next;
    }
    if ((char *)next == end_of(block)) {
        block->size += next->size;
        next = next->next;
    }
    block->next = next;
    *link = block;
    if (end_of(block) == __heap_break) {
        __heap_break = (char *)block;
        *link = NULL;
    }
}

/* Cuts a block in two, and returns the second part. */
static struct block *split(struct block *block, size_t size)
{
    struct block *rest = (struct block *)((char *)block + size);
    rest->size = block->size - size;
    block->size = size;
    return rest;
}

static void *trimmed(struct block *block, size_t size)
{
    if (block->size > size)
        release(split(block, size));
    return (char *)block + HEADER;
}

static void *allocate(size_t request)
{
    size_t size = block_size(request < MAX_REQUEST ? request : MAX_REQUEST);
    for (struct block **link = &free_blocks, *block; (block = *link); link = &block->next) {
        if (block->size >= size) {
            *link = block->next;
            return trimmed(block, size);
        }
    }
    struct block *block = (struct block *)__heap_break;
    if (!grow_heap(size)) {
        errno = ENOMEM;
        return NULL;
    }
    block->size = size;
    return (char *)block + HEADER;
}

/* Takes what follows a block, if that is free and enough. */
static void extend(struct block *block, size_t size)
{
    struct block **link = link_to(end_of(block)), *next = *link;
    if ((char *)next == end_of(block) && block->size + next->size >= size) {
        block->size += next->size;
        *link = next->next;
    } else if (end_of(block) == __heap_break && grow_heap(size - block->size)) {
        block->size = size;
    }
}

PUBLIC void *malloc(size_t size) { return allocate(size); }

PUBLIC void free(void *memory)
{
    if (memory)
        release(block_of(memory));
}

PUBLIC void *calloc(size_t count, size_t size)
{
    u64 total = (u64)count * size;
    void *memory = malloc(total < MAX_REQUEST ? total : MAX_REQUEST);
    return memory ? memset(memory, 0, total) : NULL;
}

PUBLIC void *realloc(void *memory, size_t request)
{
    if (!memory)
        return allocate(request);
    struct block *block = block_of(memory);
    if (!request) {
        release(block);
        return NULL;
    }
    size_t size = block_size(request < MAX_REQUEST ? request : MAX_REQUEST);
    if (block->size < size)
        extend(block, size);
    if (block->size >= size)
        return trimmed(block, size);
    void *moved = allocate(request);
    if (moved) {
        memcpy(moved, memory, block->size - HEADER);
        release(block);
    }
    return moved;
}

PUBLIC void *aligned_alloc(size_t alignment, size_t request)
{
    if (!alignment || alignment & (alignment - 1)) {
        errno = EINVAL;
        return NULL;
    }
    char *memory = allocate(request < MAX_REQUEST ? request + alignment : MAX_REQUEST);
    if (!memory)
        return NULL;
    struct block *block = block_of(memory);
    size_t gap = -(size_t)memory & (alignment - 1);
    if (gap) {
        block = split(block, gap);
        release(block_of(memory));
    }
    return trimmed(block, block_size(request));
}
