#define WIDTH 32
#include "divide.h"

float __divsf3(float a, float b) { return divide(to_bits(a), to_bits(b)); }
