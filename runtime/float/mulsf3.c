#define WIDTH 32
#include "multiply.h"

float __mulsf3(float a, float b) { return multiply(to_bits(a), to_bits(b)); }
