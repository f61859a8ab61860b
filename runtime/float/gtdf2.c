#define WIDTH 64
#include "compare.h"

int __gtdf2(double a, double b) { return compare(to_bits(a), to_bits(b), -1); }
