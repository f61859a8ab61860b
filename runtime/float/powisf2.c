#define WIDTH 32
#include "power.h"

float __powisf2(float base, int exponent) { return integer_power(base, exponent); }
