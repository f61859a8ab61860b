#include <errno.h>

/* Texts take local store, so only the errors that the library itself reports have one. */
char *strerror(int number)
{
    switch (number) {
    case 0: return "Success";
    case ENOENT: return "No such file or directory";
    case EBADF: return "Bad file descriptor";
    case ENOTTY: return "Inappropriate ioctl for device";
    case ESPIPE: return "Illegal seek";
    case EROFS: return "Read-only file system";
    case ENOSYS: return "Function not implemented";
    case ENOMEM: return "Cannot allocate memory";
    case EINVAL: return "Invalid argument";
    case EDOM: return "Numerical argument out of domain";
    case ERANGE: return "Numerical result out of range";
    case EOVERFLOW: return "Value too large for defined data type";
    case EILSEQ: return "Invalid or incomplete multibyte or wide character";
    default: return "Unknown error";
    }
}
