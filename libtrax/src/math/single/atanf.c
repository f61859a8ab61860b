/* Inverse trigonometric functions. */
#include "single.h"

/* pi/4 in two parts, of which the first has exact small multiples. */
#define EIGHTH_HIGH 0x1.921fbp-1f
#define EIGHTH_LOW 0x1.5110b4p-23f

/* eighths * pi/4 + t + tail, where the tail is small beside t. */
INLINE float plus_eighths(int eighths, float t, float tail)
{
    return eighths * EIGHTH_HIGH + (t + (eighths * EIGHTH_LOW + tail));
}

/* asin(t) - t, where z = t^2 is at most a quarter. */
INLINE float arcsine_tail(float t, float z)
{
    return t * z *
           polynomial5(z, 0x1.55555ep-3f, 0x1.332732p-4f, 0x1.70a6bcp-5f, 0x1.b311d2p-6f, 0x1.37fe16p-5f);
}

/* The angle of a point with y >= 0, as the nearest multiple of pi/4 and the arctangent of at most a half. */
static float angle(float y, float x, u32 x_sign)
{
    int eighths = 0;
    float above = y, below = x;
    if (y > x + x)
        eighths = 2, above = -x, below = y;
    else if (y + y > x)
        eighths = 1, above = y - x, below = y + x;
    if (x_sign)
        eighths = 4 - eighths, above = -above;
    float t = above / below, z = t * t;
    if (RARELY(!to_bits(t)) && !eighths && y != 0 && is_finite(x))
        errno = ERANGE;
    float tail =
        polynomial5(z, -0x1.55555p-2f, 0x1.99903ap-3f, -0x1.235f86p-3f, 0x1.aaea1ap-4f, -0x1.c93ff4p-5f);
    return plus_eighths(eighths, t, t * z * tail);
}

PUBLIC float atanf(float x) { return flipped(angle(absolute(x), 1, 0), sign_of(to_bits(x))); }

PUBLIC float atan2f(float y, float x)
{
    float height = absolute(y), width = absolute(x), sum = height + width;
    if (RARELY(to_bits(sum) - 1 >= INFINITE - 1)) {
        if (sum == 0)
            width = 1;
        else if (height == width)
            height = width = 1;
        else
            height *= 0.5f, width *= 0.5f;
    }
    return flipped(angle(height, width, sign_of(to_bits(x))), sign_of(to_bits(y)));
}

/* Above a half, both use acos(x) = 2 asin(sqrt((1 - x) / 2)). */
PUBLIC float asinf(float x)
{
    float a = absolute(x);
    if (a <= 0.5f)
        return x + arcsine_tail(x, x * x);
    float z = 0.5f - 0.5f * a, t = 2 * __builtin_sqrtf(z);
    if (RARELY(a > 1))
        errno = EDOM;
    return flipped(EIGHTH_HIGH + (EIGHTH_HIGH - t + (2 * EIGHTH_LOW - arcsine_tail(t, z))),
                   sign_of(to_bits(x)));
}

PUBLIC float acosf(float x)
{
    float a = absolute(x);
    if (a <= 0.5f)
        return plus_eighths(2, -x, arcsine_tail(-x, x * x));
    float z = 0.5f - 0.5f * a, t = 2 * __builtin_sqrtf(z);
    if (RARELY(a > 1))
        errno = EDOM;
    return x > 0 ? t + arcsine_tail(t, z) : plus_eighths(4, -t, -arcsine_tail(t, z));
}
