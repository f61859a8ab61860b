/* Writes the picture however the run ends: by returning, by any kind of exit, by a signal or by a sanitizer. */
#include "host.h"
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

enum ending { FINISHED, CUT_SHORT };
enum { LONG_AGO = 315619200 }; /* 1980, as in trax-sim: make builds such a picture again */

__attribute__((weak)) void __sanitizer_set_death_callback(void (*)(void));

static struct picture picture;
static const char *picture_path, *floats_path;
static void *first_pixels;

static size_t picture_bytes(void) { return __trax_host.frame_buffer_words * sizeof(float); }

static void save(const char *path, void (*write_as)(FILE *, struct picture), enum ending ending)
{
    FILE *file = fopen(path, "wb");
    if (file)
        write_as(file, picture);
    if (!file || ferror(file) || fclose(file))
        __trax_host_fail(path, "cannot be written");
    struct stat status;
    if (ending == CUT_SHORT && !stat(path, &status) && S_ISREG(status.st_mode))
        utime(path, &(struct utimbuf){LONG_AGO, LONG_AGO});
}

static void finish(enum ending ending)
{
    static int is_done;
    fflush(NULL);
    if (!first_pixels || is_done++)
        return;
    if (floats_path)
        save(floats_path, __trax_write_floats, ending);
    if (picture_path) {
        const char *suffix = strrchr(picture_path, '.');
        save(picture_path, suffix && !strcasecmp(suffix, ".ppm") ? __trax_write_ppm : __trax_write_png, ending);
    } else if (__trax_host.has_drawn || memcmp(first_pixels, picture.pixels, picture_bytes())) {
        save("out.png", __trax_write_png, ending);
    }
}

/* After the program's own destructors, which may draw. */
__attribute__((destructor(101))) static void at_exit(void) { finish(FINISHED); }
static void at_death(void) { finish(CUT_SHORT); }

static void at_signal(int number)
{
    at_death();
    raise(number);
}

__attribute__((weak)) void _Exit(int status)
{
    at_exit();
    _exit(status);
}

/* Leaves alone any signal that a sanitizer or the shell has taken. */
__attribute__((constructor(101))) static void catch_endings(void)
{
    static const int signals[] = {SIGABRT, SIGBUS, SIGFPE, SIGHUP, SIGILL, SIGINT, SIGSEGV, SIGTERM, SIGTRAP};
    static char spare_stack[1 << 16]; /* for when the program's has overflowed */
    stack_t stack;
    if (!sigaltstack(NULL, &stack) && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old, ours = {.sa_handler = at_signal, .sa_flags = SA_RESETHAND | SA_ONSTACK};
        if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &ours, NULL);
    }
    if (__sanitizer_set_death_callback)
        __sanitizer_set_death_callback(at_death);
}

static int is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    if (stat(first, &a) || stat(second, &b))
        return !strcmp(first, second);
    return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int is_writable(const char *path)
{
    struct stat status;
    if (!stat(path, &status))
        return !S_ISDIR(status.st_mode) && !access(path, W_OK);
    char copy[strlen(path) + 1];
    return !access(dirname(strcpy(copy, path)), W_OK);
}

/* Checked before the render, so that none is lost. */
static const char *output_named_by(const char *variable, const char *dump)
{
    const char *path = getenv(variable);
    if (!path || !*path)
        return NULL;
    if (is_same_file(path, dump))
        __trax_host_fail(path, "is both the dump and an output");
    if (!is_writable(path))
        __trax_host_fail(path, "cannot be written");
    return path;
}

void __trax_host_write_at_end(struct picture frame_buffer, const char *dump)
{
    picture = frame_buffer;
    picture_path = output_named_by("TRAX_OUTPUT", dump);
    floats_path = output_named_by("TRAX_FRAMEBUFFER", dump);
    if (picture_path && floats_path && is_same_file(picture_path, floats_path))
        __trax_host_fail(picture_path, "is named for two outputs");
    if (!(first_pixels = malloc(picture_bytes())))
        __trax_host_fail(dump, "cannot be loaded");
    memcpy(first_pixels, picture.pixels, picture_bytes());
}
