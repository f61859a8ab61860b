#define WIDTH 32
#include "from_integer.h"

float __floatundisf(u64 a) { return from_two_words(0, a); }
