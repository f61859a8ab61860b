float nextafterf(float x, float y);

float nexttowardf(float x, long double y)
{
    return x < y ? nextafterf(x, __builtin_inff()) : x > y ? nextafterf(x, -__builtin_inff()) : x == x ? y : x;
}
