typedef double real;
#include "complex.h"

complex __muldc3(real a, real b, real c, real d) { return product(a, b, c, d); }
