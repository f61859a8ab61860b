/* A host build's main memory. Its first use loads the dump that TRAX_MEMORY names. At exit the picture goes
   to TRAX_OUTPUT, or to out.png, and the frame buffer's floats go to TRAX_FRAMEBUFFER if that is set. */
#ifndef __TRAX_HOST_MAIN_MEMORY_H
#define __TRAX_HOST_MAIN_MEMORY_H

#include "png_writer.h"

/* Every object has a copy, and the linker keeps one, so there is no library to build. */
#define __TRAX_SHARED __attribute__((__weak__))

#ifdef __cplusplus
extern "C" {
#endif

enum { __TRAX_GLOBAL_REGISTERS = 8, __TRAX_HEADER_WORDS = 39 };

union __trax_word {
    int integer;
    float real;
};

struct __trax_machine {
    union __trax_word *words;
    unsigned size, width, height, frame_buffer;
    int is_saved, registers[__TRAX_GLOBAL_REGISTERS];
    unsigned long long random_state;
};

__TRAX_SHARED struct __trax_machine __trax_host;

__TRAX_SHARED void __trax_host_fail(const char *subject, const char *problem)
{
    __trax_fflush(0);
    __trax_dprintf(__TRAX_STDERR, "trax host: error: %s %s\n", subject, problem);
    __trax_exit_now(1);
}

/* A mistake in the program, which aborts so that a debugger stops there. */
__TRAX_SHARED void __trax_host_fault(const char *problem, int number)
{
    __trax_fflush(0);
    __trax_dprintf(__TRAX_STDERR, "trax host: error: %s %d\n", problem, number);
    __builtin_abort();
}

__TRAX_SHARED void __trax_host_save(const char *path, int as_png)
{
    const float *pixels = &__trax_host.words[__trax_host.frame_buffer].real;
    __trax_file file = __trax_fopen(path, "wb");
    if (file && as_png)
        __trax_write_png(file, pixels, __trax_host.width, __trax_host.height);
    else if (file)
        __trax_fwrite(pixels, 3 * sizeof *pixels * __trax_host.width, __trax_host.height, file);
    if (!file || __trax_ferror(file) || __trax_fclose(file))
        __trax_host_fail(path, "cannot be written");
}

/* Every object asks for this to be run, and the first run does the work. */
__attribute__((__destructor__)) static void __trax_host_finish(void)
{
    const char *picture = __trax_getenv("TRAX_OUTPUT"), *floats = __trax_getenv("TRAX_FRAMEBUFFER");
    if (!__trax_host.words || __trax_host.is_saved++)
        return;
    __trax_host_save(picture ? picture : "out.png", 1);
    if (floats)
        __trax_host_save(floats, 0);
}

/* Returns how many words the dump has, or 0 if its header and its length do not agree. */
__TRAX_SHARED unsigned __trax_host_measure(__trax_file file, union __trax_word *header)
{
    long bytes;
    if (__trax_fread(header, sizeof *header, __TRAX_HEADER_WORDS, file) != __TRAX_HEADER_WORDS ||
        __trax_fseek(file, 0, __TRAX_SEEK_END))
        return 0;
    bytes = __trax_ftell(file);
    __trax_rewind(file);
    __trax_host.width = header[TRAX_XRES].integer;
    __trax_host.height = header[TRAX_YRES].integer;
    __trax_host.frame_buffer = header[TRAX_START_FB].integer;
    if (bytes % 4 || bytes / 4 < header[TRAX_END_MEMORY].integer || !__trax_host.width || !__trax_host.height)
        return 0;
    if (__trax_host.frame_buffer + 3.0 * __trax_host.width * __trax_host.height > bytes / 4)
        return 0;
    return bytes / 4;
}

__TRAX_SHARED void __trax_host_load(void)
{
    union __trax_word header[__TRAX_HEADER_WORDS];
    const char *path = __trax_getenv("TRAX_MEMORY");
    __trax_file file = path ? __trax_fopen(path, "rb") : 0;
    unsigned used, size;
    if (!path)
        __trax_host_fail("TRAX_MEMORY",
                         "must name a dump, as from 'trax-sim --write-mem-file --mem-file FILE'");
    if (!file)
        __trax_host_fail(path, "cannot be read");
    if (!(used = __trax_host_measure(file, header)))
        __trax_host_fail(path, "is not a whole memory dump");

    /* The free words cost nothing until they are used. A small address space gets fewer. */
    size = header[TRAX_MEM_SIZE].integer < (int)used ? used : header[TRAX_MEM_SIZE].integer + 1u;
    while (size >= used &&
           !(__trax_host.words = (union __trax_word *)__builtin_calloc(size, sizeof *header)))
        size /= 2;
    if (size < used || __trax_fread(__trax_host.words, sizeof *header, used, file) != used)
        __trax_host_fail(path, "cannot be loaded");
    __trax_fclose(file);
    __trax_host.size = size;
}

__TRAX_INLINE union __trax_word *__trax_host_word(int address)
{
    if ((unsigned)address >= __trax_host.size) {
        if (!__trax_host.words)
            __trax_host_load();
        if ((unsigned)address >= __trax_host.size)
            __trax_host_fault("main memory has no word", address);
    }
    return __trax_host.words + address;
}

#ifdef __cplusplus
}
#endif

#endif
