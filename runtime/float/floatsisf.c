#define WIDTH 32
#include "from_integer.h"

float __floatsisf(int a) { return from_word(a & 0x80000000, a < 0 ? -(u32)a : (u32)a); }
