#define WIDTH 32
#include "add.h"

float __addsf3(float a, float b) { return add(to_bits(a), to_bits(b)); }
