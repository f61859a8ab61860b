#define WIDTH 32
#include "to_integer.h"

long long __fixsfdi(float a) { return to_two_words(to_bits(a), 63); }
