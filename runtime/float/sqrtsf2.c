#define WIDTH 32
#include "sqrt.h"

float __sqrtsf2(float a) { return square_root(to_bits(a)); }
