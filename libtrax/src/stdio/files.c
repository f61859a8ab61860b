/* The machine is like a computer whose only disk is empty and cannot be written. Its streams cannot seek. */
#include "../failure.h"
#include "console.h"

IF_LINKED void __trax_flush(void);

static FILE *refuse_opening(const char *mode) { return fail_with_null(*mode == 'r' ? ENOENT : EROFS); }

PUBLIC FILE *fopen(const char *path, const char *mode) { return refuse_opening(mode); }
PUBLIC FILE *tmpfile(void) { return refuse_opening("w"); }

/* With no path, only the mode changes, and text is already binary. */
PUBLIC FILE *freopen(const char *path, const char *mode, FILE *stream)
{
    return path ? refuse_opening(mode) : stream;
}

PUBLIC int fclose(FILE *stream)
{
    if (!is_input(stream) && __trax_flush)
        __trax_flush();
    return 0;
}

PUBLIC int remove(const char *path) { return fail(ENOENT); }
PUBLIC int rename(const char *old, const char *new) { return fail(ENOENT); }
PUBLIC char *tmpnam(char *name) { return NULL; }

PUBLIC int fseek(FILE *stream, long offset, int origin) { return fail(ESPIPE); }
PUBLIC int fseeko(FILE *stream, off_t offset, int origin) { return fail(ESPIPE); }
PUBLIC long ftell(FILE *stream) { return fail(ESPIPE); }
PUBLIC off_t ftello(FILE *stream) { return fail(ESPIPE); }
PUBLIC int fgetpos(FILE *stream, fpos_t *position) { return fail(ESPIPE); }
PUBLIC int fsetpos(FILE *stream, const fpos_t *position) { return fail(ESPIPE); }
PUBLIC void rewind(FILE *stream) { clearerr(stream); }

/* Each thread has streams of its own. */
PUBLIC void flockfile(FILE *stream) {}
PUBLIC void funlockfile(FILE *stream) {}
