#define WIDTH 64
#include "compare.h"

int __nedf2(double a, double b) { return differ(to_bits(a), to_bits(b)); }
