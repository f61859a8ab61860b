#define WIDTH 64
#include "to_integer.h"

long long __fixdfdi(double a) { return to_two_words(to_bits(a), 63); }
