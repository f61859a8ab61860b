/* The functions that are an operator or two. */
#include "../../library.h"

PUBLIC float sqrtf(float x) { return __builtin_sqrtf(x); }
PUBLIC float fminf(float x, float y) { return x < y || y != y ? x : y; }
PUBLIC float fmaxf(float x, float y) { return x > y || y != y ? x : y; }
PUBLIC float fdimf(float x, float y) { return x <= y ? 0 : x - y; }

PUBLIC double sqrt(double x) { return __builtin_sqrt(x); }
PUBLIC double fmin(double x, double y) { return x < y || y != y ? x : y; }
PUBLIC double fmax(double x, double y) { return x > y || y != y ? x : y; }
PUBLIC double fdim(double x, double y) { return x <= y ? 0 : x - y; }
