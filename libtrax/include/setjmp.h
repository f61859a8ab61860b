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

#endif
