/* A floating-point number read from text, before it is rounded to either precision. */
#pragma once
#include "../library.h"

struct reading {
    enum { READ_NUMBER, READ_INFINITY, READ_NAN } kind;
    u32 sign;
    int exponent;    /* the value is significand * 2^exponent */
    u64 significand; /* if inexact, it has at least 56 bits and is odd */
};

void __trax_read_real(struct reading *result, const char *text, char **end);
