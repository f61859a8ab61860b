#define WIDTH 32
#include "to_integer.h"

int __fixsfsi(float a) { return to_word(to_bits(a), 31); }
