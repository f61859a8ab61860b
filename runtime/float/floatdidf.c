#define WIDTH 64
#include "from_integer.h"

double __floatdidf(long long a)
{
    return from_two_words(high_word(a) & 0x80000000, a < 0 ? -(u64)a : (u64)a);
}
