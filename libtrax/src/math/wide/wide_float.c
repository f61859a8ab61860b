#define WIDTH 32
#include "conversion.h"

wide __trax_from_float(float x) { return widened(to_bits(x)); }
float __trax_to_float(wide x) { return rounded(x); }
float __trax_float_result(wide result, float x) { return unary_result(result, __trax_to_float(result), x); }
