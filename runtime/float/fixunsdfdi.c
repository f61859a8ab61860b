#define WIDTH 64
#include "to_integer.h"

u64 __fixunsdfdi(double a) { return to_two_words(to_bits(a), 64); }
