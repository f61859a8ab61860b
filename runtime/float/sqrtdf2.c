#define WIDTH 64
#include "sqrt.h"

double __sqrtdf2(double a) { return square_root(to_bits(a)); }
