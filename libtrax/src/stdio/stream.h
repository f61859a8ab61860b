/* The three standard streams, which are the only ones. */
#pragma once
#include "../library.h"
#include <stdio.h>

enum { TO_STDERR = 2, IS_INPUT = -1 };

struct __trax_file {
    int hints; /* to trax-sim, as in toolchain/target/trax.py; or IS_INPUT */
};

__attribute__((noreturn)) void __trax_use_of_unopened_file(void);

/* A program that does not check what fopen gave must stop, as it would elsewhere, and not lose its output. */
INLINE int is_input(FILE *stream)
{
    if (!stream)
        __trax_use_of_unopened_file();
    return stream->hints == IS_INPUT;
}
