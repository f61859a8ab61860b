#define WIDTH 32
#include "compare.h"

int __unordsf2(float a, float b) { return unordered(to_bits(a), to_bits(b)); }
