#include "../words.h"

long long __divdi3(long long a, long long b)
{
    u64 quotient = (a < 0 ? -(u64)a : (u64)a) / (b < 0 ? -(u64)b : (u64)b);
    return (a ^ b) < 0 ? -quotient : quotient;
}
