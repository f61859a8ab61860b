#define WIDTH 32
#include "from_integer.h"

float __floatdisf(long long a) { return from_two_words(high_word(a) & 0x80000000, a < 0 ? -(u64)a : (u64)a); }
