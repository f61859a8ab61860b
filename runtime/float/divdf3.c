#define WIDTH 64
#include "divide.h"

double __divdf3(double a, double b) { return divide(to_bits(a), to_bits(b)); }
