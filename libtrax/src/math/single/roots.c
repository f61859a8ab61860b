#include "single.h"

PUBLIC float cbrtf(float x)
{
    float size = absolute(x), unscale = 1;
    if (RARELY(to_bits(size) - 1 >= INFINITE - 1))
        return x;
    if (RARELY(size < 0x1p-96f))
        size *= 0x1p96f, unscale = 0x1p-32f;
    else if (RARELY(size > 0x1p96f))
        size *= 0x1p-96f, unscale = 0x1p32f;
    /* A float's bits are roughly its logarithm. A step of Halley's method and one of Newton's refine that. */
    float root = from_bits((int)((int)to_bits(size) * (1.0f / 3)) + (ONE_BITS / 3 * 2 - 0x50000)),
          cube = root * root * root;
    root = leading(root * ((cube + size + size) / (cube + cube + size)));
    float square = root * root,
          error = (size - leading(square) * root - (square - leading(square)) * root) / (3 * square * root);
    return flipped((root + root * (error - error * error)) * unscale, sign_of(to_bits(x)));
}

PUBLIC float hypotf(float x, float y)
{
    float sum = x * x + y * y;
    if (sum > 0x1p-100f && sum < 0x1p127f)
        return __builtin_sqrtf(sum);
    if (__builtin_isinf(x) || __builtin_isinf(y))
        return __builtin_inff();
    int power = sum < 1 ? 100 : -100;
    float a = x * power_of_two(power), b = y * power_of_two(power);
    return checked(__builtin_sqrtf(a * a + b * b) * power_of_two(-power), x, y);
}
