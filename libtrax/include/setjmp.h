#ifndef _SETJMP_H
#define _SETJMP_H

#include <bits/common.h>

/* The stack pointer, return address and frame pointer. A function that calls setjmp saves the rest itself. */
typedef int jmp_buf[3];

__TRAX_BEGIN_C
int setjmp(jmp_buf) __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __attribute__((__noreturn__));
__TRAX_END_C
#define setjmp setjmp

/* No signal is ever blocked, so there is no mask to save. */
#ifdef __TRAX_POSIX
typedef jmp_buf sigjmp_buf;
#define _setjmp setjmp
#define _longjmp longjmp
#define sigsetjmp(buffer, saves_mask) setjmp(buffer)
#define siglongjmp longjmp
#endif

#endif
