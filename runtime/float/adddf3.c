#define WIDTH 64
#include "add.h"

double __adddf3(double a, double b) { return add(to_bits(a), to_bits(b)); }
