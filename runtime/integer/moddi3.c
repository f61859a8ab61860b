#include "../words.h"

long long __moddi3(long long a, long long b)
{
    u64 remainder = (a < 0 ? -(u64)a : (u64)a) % (b < 0 ? -(u64)b : (u64)b);
    return a < 0 ? -remainder : remainder;
}
