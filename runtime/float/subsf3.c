#define WIDTH 32
#include "ieee.h"

float __addsf3(float, float);

float __subsf3(float a, float b) { return __addsf3(a, from_bits(to_bits(b) ^ SIGN_BIT)); }
