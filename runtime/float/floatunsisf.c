#define WIDTH 32
#include "from_integer.h"

float __floatunsisf(u32 a) { return from_word(0, a); }
