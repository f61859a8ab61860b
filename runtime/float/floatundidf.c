#define WIDTH 64
#include "from_integer.h"

double __floatundidf(u64 a) { return from_two_words(0, a); }
