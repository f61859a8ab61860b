#define WIDTH 32
#include "to_integer.h"

u64 __fixunssfdi(float a) { return to_two_words(to_bits(a), 64); }
