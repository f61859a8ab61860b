/* The functions that are an operator or two. */
#include "../../library.h"
#include <errno.h>

PUBLIC float sqrtf(float x)
{
    if (x < 0)
        errno = EDOM;
    return __builtin_sqrtf(x);
}

PUBLIC double sqrt(double x)
{
    if (x < 0)
        errno = EDOM;
    return __builtin_sqrt(x);
}

PUBLIC float fminf(float x, float y) { return x < y || y != y ? x : y; }
PUBLIC float fmaxf(float x, float y) { return x > y || y != y ? x : y; }

PUBLIC double fmin(double x, double y) { return x < y || y != y ? x : y; }
PUBLIC double fmax(double x, double y) { return x > y || y != y ? x : y; }
