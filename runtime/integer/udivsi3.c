#include "divide.h"

u32 __udivsi3(u32 a, u32 b) { return divide_words(a, b); }
