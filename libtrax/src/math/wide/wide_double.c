#define WIDTH 64
#include "conversion.h"

wide __trax_from_double(double x) { return widened(to_bits(x)); }
double __trax_to_double(wide x) { return rounded(x); }
