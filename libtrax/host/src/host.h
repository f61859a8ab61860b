/* What the files of libtrax-host.a share. */
#pragma once
#include "../../include/trax.h"
#include <stdio.h>

/* Rows of red, green and blue, from the bottom up. */
struct picture {
    const float *pixels;
    unsigned width, height;
};

void __trax_write_png(FILE *file, struct picture picture);
void __trax_write_ppm(FILE *file, struct picture picture);
void __trax_write_floats(FILE *file, struct picture picture);

/* `dump` is the file that no output may replace. */
void __trax_host_write_at_end(struct picture picture, const char *dump);

__attribute__((noreturn)) void __trax_host_fail(const char *subject, const char *problem);
