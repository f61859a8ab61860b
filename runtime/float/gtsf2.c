#define WIDTH 32
#include "compare.h"

int __gtsf2(float a, float b) { return compare(to_bits(a), to_bits(b), -1); }
