#define WIDTH 64
#include "to_integer.h"

int __fixdfsi(double a) { return to_word(to_bits(a), 31); }
