#include "../words.h"

u64 __muldi3(u64 a, u64 b)
{
    u32 low = b;
    return times_digit(a, low & 0xffff) + (times_digit(a, low >> 16) << 16) +
           join_words((u32)a * high_word(b), 0);
}
