/* Reduces the angles that are too large for sinf.c to do it in floats. */
#include "../wide/wide.h"

void __trax_reduce_float(float x, int *quadrant, float *high, float *low)
{
    if (!__builtin_isfinite(x)) {
        *quadrant = 0;
        *high = *low = x - x;
        return;
    }
    wide rest = __trax_wide_reduce(__trax_from_float(x), quadrant);
    *high = __trax_to_float(rest);
    *low = __trax_to_float(subtract(rest, __trax_from_float(*high)));
}
