#define WIDTH 64
#include "to_integer.h"

u32 __fixunsdfsi(double a) { return to_word(to_bits(a), 32); }
