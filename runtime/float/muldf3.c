#define WIDTH 64
#include "multiply.h"

double __muldf3(double a, double b) { return multiply(to_bits(a), to_bits(b)); }
