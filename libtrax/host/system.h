/* The host's C library, under names of our own. Its headers would declare `random`, `div` and many more,
   which a program for the machine is free to use for something else. */
#ifndef __TRAX_HOST_SYSTEM_H
#define __TRAX_HOST_SYSTEM_H

#define __TRAX_QUOTED(text) #text
#define __TRAX_LABEL(prefix, name) __asm__(__TRAX_QUOTED(prefix) #name)
#define __TRAX_IS(name) __TRAX_LABEL(__USER_LABEL_PREFIX__, name)

enum { __TRAX_STDERR = 2, __TRAX_SEEK_END = 2 };

typedef struct __trax_host_file *__trax_file;
typedef __SIZE_TYPE__ __trax_size;

#ifdef __cplusplus
extern "C" {
#endif

int printf(const char *, ...);
int __trax_dprintf(int, const char *, ...) __TRAX_IS(dprintf);
__trax_file __trax_fopen(const char *, const char *) __TRAX_IS(fopen);
__trax_size __trax_fread(void *, __trax_size, __trax_size, __trax_file) __TRAX_IS(fread);
__trax_size __trax_fwrite(const void *, __trax_size, __trax_size, __trax_file) __TRAX_IS(fwrite);
int __trax_fputc(int, __trax_file) __TRAX_IS(fputc);
int __trax_fseek(__trax_file, long, int) __TRAX_IS(fseek);
long __trax_ftell(__trax_file) __TRAX_IS(ftell);
void __trax_rewind(__trax_file) __TRAX_IS(rewind);
int __trax_fflush(__trax_file) __TRAX_IS(fflush);
int __trax_ferror(__trax_file) __TRAX_IS(ferror);
int __trax_fclose(__trax_file) __TRAX_IS(fclose);
char *__trax_getenv(const char *) __TRAX_IS(getenv);
__attribute__((__noreturn__)) void __trax_exit_now(int) __TRAX_IS(_Exit);

#ifdef __cplusplus
}
#endif

#endif
