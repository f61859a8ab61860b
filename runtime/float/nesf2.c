#define WIDTH 32
#include "compare.h"

int __nesf2(float a, float b) { return differ(to_bits(a), to_bits(b)); }
