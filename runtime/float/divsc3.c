typedef float real;
#include "complex.h"

/* In double precision nothing overflows, and the bits are gcc's. */
complex __divsc3(real a, real b, real c, real d)
{
    double norm = (double)c * c + (double)d * d;
    real x = ((double)a * c + (double)b * d) / norm, y = ((double)b * c - (double)a * d) / norm;
    return mended_quotient(x, y, a, b, c, d);
}
