/* As on the machine, math.h puts an end to the shorthand sqrt of trax.h. */
#define __TRAX_MATH_H
#undef sqrt
#include_next <math.h>
