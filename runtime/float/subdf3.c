#define WIDTH 64
#include "ieee.h"

double __adddf3(double, double);

double __subdf3(double a, double b) { return __adddf3(a, from_bits(to_bits(b) ^ SIGN_BIT)); }
