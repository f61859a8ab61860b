/* The only descriptors are those of the three standard streams. */
#include "../characters.h"
#include "../failure.h"
#include "../stdio/stream.h"
#include "../stdio/variadic.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

INLINE int is_open(int descriptor) { return is_between(descriptor, STDIN_FILENO, STDERR_FILENO); }

static FILE *output_of(int descriptor)
{
    return descriptor == STDOUT_FILENO ? stdout : descriptor == STDERR_FILENO ? stderr : fail_with_null(EBADF);
}

static int print(int descriptor, const char *format, va_list arguments)
{
    FILE *stream = output_of(descriptor);
    return stream ? vfprintf(stream, format, arguments) : -1;
}

PUBLIC int fileno(FILE *stream)
{
    return is_input(stream) ? STDIN_FILENO : stream == stdout ? STDOUT_FILENO : STDERR_FILENO;
}

PUBLIC FILE *fdopen(int descriptor, const char *mode)
{
    return descriptor == STDIN_FILENO ? stdin : output_of(descriptor);
}

PUBLIC ssize_t read(int descriptor, void *buffer, size_t size)
{
    return descriptor == STDIN_FILENO ? 0 : fail(EBADF);
}

PUBLIC ssize_t write(int descriptor, const void *data, size_t size)
{
    FILE *stream = output_of(descriptor);
    return stream ? fwrite(data, 1, size, stream) : -1;
}

PUBLIC int vdprintf(int descriptor, const char *format, va_list arguments)
{
    return print(descriptor, format, arguments);
}

PUBLIC int dprintf(int descriptor, const char *format, ...)
{
    FORWARD_AFTER(format, print(descriptor, format, arguments));
}

PUBLIC int close(int descriptor) { return is_open(descriptor) ? 0 : fail(EBADF); }
PUBLIC int isatty(int descriptor) { return errno = is_open(descriptor) ? ENOTTY : EBADF, 0; }
PUBLIC int fsync(int descriptor) { return fail(is_open(descriptor) ? EINVAL : EBADF); }
PUBLIC int ftruncate(int descriptor, off_t size) { return fail(is_open(descriptor) ? EINVAL : EBADF); }

PUBLIC off_t lseek(int descriptor, off_t offset, int origin)
{
    return fail(is_open(descriptor) ? ESPIPE : EBADF);
}

PUBLIC int fcntl(int descriptor, int command, ...) { return fail(is_open(descriptor) ? EINVAL : EBADF); }

PUBLIC int fstat(int descriptor, struct stat *status)
{
    if (!is_open(descriptor))
        return fail(EBADF);
    *status = (struct stat){.st_mode = S_IFIFO | S_IRUSR | S_IWUSR, .st_nlink = 1, .st_blksize = BUFSIZ};
    return 0;
}
