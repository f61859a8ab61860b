#define WIDTH 64
#include "from_integer.h"

double __floatsidf(int a) { return from_word(a & 0x80000000, a < 0 ? -(u32)a : (u32)a); }
