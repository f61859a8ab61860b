/* What all the library's sources share. */
#pragma once
#include "../../runtime/words.h"
#include "../include/bits/common.h"

/* Functions that share a member are weak, so that a program may define one and still use the others. */
#define PUBLIC __attribute__((weak))

/* Declares a function that is called only if something else has brought it into the link. Call it by name: the
   linker's count of the stack takes it that no pointer holds such a function. */
#define IF_LINKED __attribute__((weak))

/* For a helper with many callers in code that is seldom hot: its copies would slow every build of the library. */
#define OUT_OF_LINE static __attribute__((noinline))

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
