#include <math.h>

float nexttowardf(float x, long double y)
{
    if (x != x || y != y || x == y)
        return x == y ? y : x + y;
    return nextafterf(x, x < y ? __builtin_inff() : -__builtin_inff());
}
