typedef float real;
#include "complex.h"

complex __mulsc3(real a, real b, real c, real d) { return product(a, b, c, d); }
