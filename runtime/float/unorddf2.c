#define WIDTH 64
#include "compare.h"

int __unorddf2(double a, double b) { return unordered(to_bits(a), to_bits(b)); }
