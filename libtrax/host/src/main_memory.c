/* A host build's main memory, which starts as trax-sim's does for one thread. */
#include "host.h"
#include <stdlib.h>
#include <unistd.h>

enum { HEADER_WORDS = 39, LOG_THREADS = 23, THREADS = 25, QUEUE_WORDS = 2 };

struct __trax_machine __trax_host;

void __trax_host_fail(const char *subject, const char *problem)
{
    fflush(NULL);
    fprintf(stderr, "trax host: error: %s %s\n", subject, problem);
    _exit(1);
}

void __trax_host_fault(const char *problem, int number)
{
    fflush(NULL);
    fprintf(stderr, "trax host: error: %s %d\n", problem, number);
    abort();
}

/* Returns how many words the dump has, or 0 if its header and its length do not agree. */
static unsigned measure(FILE *file, unsigned *header)
{
    if (fread(header, sizeof *header, HEADER_WORDS, file) != HEADER_WORDS || fseek(file, 0, SEEK_END))
        return 0;
    long bytes = ftell(file);
    rewind(file);
    double pixels = (double)header[TRAX_XRES] * header[TRAX_YRES];
    int is_whole = bytes > 0 && bytes % 4 == 0 && (unsigned long)bytes / 4 >= header[TRAX_END_MEMORY];
    return is_whole && pixels && header[TRAX_START_FB] + 3 * pixels <= bytes / 4 ? bytes / 4 : 0;
}

/* The free words cost nothing until they are used. A small address space gets fewer. */
static void allocate(unsigned used, unsigned last_free)
{
    for (unsigned size = last_free < used ? used : last_free + 1; size >= used; size /= 2) {
        if ((__trax_host.words = calloc(size, sizeof *__trax_host.words))) {
            __trax_host.size = size;
            return;
        }
    }
}

static void complete_header(unsigned used)
{
    union __trax_word *words = __trax_host.words;
    words[THREADS].integer = words[TRAX_NUM_TMS].integer = 1;
    words[LOG_THREADS].integer = 0;
    /* A dump ends just before the head and the tail of an empty queue. */
    if ((unsigned)words[TRAX_END_MEMORY].integer == used && used + QUEUE_WORDS <= __trax_host.size)
        words[used].integer = words[used + 1].integer = used + QUEUE_WORDS;
}

void __trax_host_load(void)
{
    const char *path = getenv("TRAX_MEMORY");
    if (!path)
        __trax_host_fail("TRAX_MEMORY", "must name a dump, as from 'trax-sim --write-mem-file --mem-file FILE'");
    FILE *file = fopen(path, "rb");
    if (!file)
        __trax_host_fail(path, "cannot be read");
    unsigned header[HEADER_WORDS], used = measure(file, header);
    if (!used)
        __trax_host_fail(path, "is not a whole memory dump");
    allocate(used, header[TRAX_MEM_SIZE]);
    if (!__trax_host.words || fread(__trax_host.words, sizeof *header, used, file) != used)
        __trax_host_fail(path, "cannot be loaded");
    fclose(file);
    complete_header(used);

    unsigned width = header[TRAX_XRES], height = header[TRAX_YRES];
    __trax_host.frame_buffer = header[TRAX_START_FB];
    __trax_host.frame_buffer_words = 3 * width * height;
    const float *pixels = &__trax_host.words[__trax_host.frame_buffer].real;
    __trax_host_write_at_end((struct picture){pixels, width, height}, path);
}
