#define WIDTH 64
#include "from_integer.h"

double __floatunsidf(u32 a) { return from_word(0, a); }
