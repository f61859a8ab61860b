#ifndef _SETJMP_H
#define _SETJMP_H

#include <bits/common.h>

/* The stack pointer and the return address. A function that calls setjmp saves the other registers itself. */
typedef int jmp_buf[2];

__TRAX_BEGIN_C
int setjmp(jmp_buf) __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __attribute__((__noreturn__));
__TRAX_END_C
#define setjmp setjmp

#endif
