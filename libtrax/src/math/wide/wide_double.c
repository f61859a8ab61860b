#define WIDTH 64
#include "conversion.h"

wide __trax_from_double(double x) { return widened(to_bits(x)); }
double __trax_to_double(wide x) { return rounded(x); }
double __trax_double_result(wide result, double x) { return unary_result(result, __trax_to_double(result), x); }

double __trax_binary_result(wide result, double x, double y)
{
    return checked(__trax_to_double(result), x, y);
}
