#define WIDTH 64
#include "power.h"

double __powidf2(double base, int exponent) { return integer_power(base, exponent); }
