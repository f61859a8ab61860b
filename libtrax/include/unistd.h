/* The machine has no files and no processes, but for the descriptors of the three standard streams. */
#ifndef _UNISTD_H
#define _UNISTD_H

#include <bits/getopt.h>
#include <sys/types.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2

#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4

#define _SC_CLK_TCK 2
#define _SC_PAGESIZE 30
#define _SC_PAGE_SIZE _SC_PAGESIZE
#define _SC_NPROCESSORS_CONF 83
#define _SC_NPROCESSORS_ONLN 84

typedef int intptr_t;

__TRAX_BEGIN_C
ssize_t read(int, void *, size_t), write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int close(int), isatty(int), fsync(int), ftruncate(int, off_t);

int access(const char *, int), unlink(const char *), rmdir(const char *), chdir(const char *);
ssize_t readlink(const char *, char *, size_t);
char *getcwd(char *, size_t);

unsigned sleep(unsigned);
int usleep(useconds_t);
pid_t getpid(void);
long sysconf(int);
void _exit(int) __attribute__((__noreturn__));
__TRAX_END_C

#endif
