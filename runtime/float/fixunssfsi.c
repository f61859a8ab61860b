#define WIDTH 32
#include "to_integer.h"

u32 __fixunssfsi(float a) { return to_word(to_bits(a), 32); }
