#define WIDTH 64
#include "compare.h"

int __eqdf2(double a, double b) { return differ(to_bits(a), to_bits(b)); }
