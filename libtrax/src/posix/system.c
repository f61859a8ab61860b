/* No path names a file, none can be made, and a thread is the only process that it knows. */
#include "../failure.h"
#include "../time/calendar.h"
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

PUBLIC int open(const char *path, int flags, ...) { return fail(flags & O_CREAT ? EROFS : ENOENT); }
PUBLIC int creat(const char *path, mode_t mode) { return fail(EROFS); }
PUBLIC int mkdir(const char *path, mode_t mode) { return fail(EROFS); }
PUBLIC int mkstemp(char *pattern) { return fail(EROFS); }

PUBLIC int access(const char *path, int mode) { return fail(ENOENT); }
PUBLIC int stat(const char *path, struct stat *status) { return fail(ENOENT); }
PUBLIC int lstat(const char *path, struct stat *status) { return fail(ENOENT); }
PUBLIC int chmod(const char *path, mode_t mode) { return fail(ENOENT); }
PUBLIC int unlink(const char *path) { return fail(ENOENT); }
PUBLIC int rmdir(const char *path) { return fail(ENOENT); }
PUBLIC int chdir(const char *path) { return fail(ENOENT); }
PUBLIC ssize_t readlink(const char *path, char *buffer, size_t size) { return fail(ENOENT); }
PUBLIC char *realpath(const char *path, char *buffer) { return fail_with_null(ENOENT); }
PUBLIC char *getcwd(char *buffer, size_t size) { return fail_with_null(ENOENT); }

PUBLIC int system(const char *command) { return command ? fail(ENOSYS) : 0; }
PUBLIC FILE *popen(const char *command, const char *mode) { return fail_with_null(ENOSYS); }
PUBLIC int pclose(FILE *stream) { return fail(ENOSYS); }
PUBLIC pid_t getpid(void) { return 1; }
PUBLIC void _exit(int status) { _Exit(status); }

PUBLIC long sysconf(int name)
{
    switch (name) {
    case _SC_CLK_TCK: return TICKS_PER_SECOND;
    case _SC_PAGESIZE: return 4096;
    case _SC_NPROCESSORS_CONF:
    case _SC_NPROCESSORS_ONLN: return 1; /* a thread cannot start another */
    default: return fail(EINVAL);
    }
}
