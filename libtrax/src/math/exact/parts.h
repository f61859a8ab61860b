/* Functions of a number's sign and exponent, in the format that WIDTH chooses. */
#include "../../../../runtime/float/unpacked.h"
#include "../../library.h"
#include "../errors.h"

INLINE real absolute(real x) { return from_bits(magnitude_of(to_bits(x))); }
INLINE real signed_as(real x, real model)
{
    return with_sign(sign_of(to_bits(model)), magnitude_of(to_bits(x)));
}

static real scaled(real value, int power)
{
    bits x = to_bits(value);
    if (!has_exponent(x))
        return value;
    unpacked parts = unpack(x);
    parts.exponent += power < -4 * BIAS ? -4 * BIAS : power > 4 * BIAS ? 4 * BIAS : power;
    return in_range(pack(sign_of(x), parts));
}

static int integer_exponent(real value)
{
    bits x = to_bits(value);
    if (has_exponent(x))
        return unpack(x).exponent - BIAS;
    errno = EDOM;
    return magnitude_of(x) == INFINITE ? 0x7fffffff : -0x7fffffff - 1;
}

INLINE real real_exponent(real x)
{
    return has_exponent(to_bits(x)) ? integer_exponent(x)
           : x == 0                 ? from_bits(SIGN_BIT | INFINITE)
                                    : absolute(x);
}

INLINE real split_exponent(real x, int *exponent)
{
    *exponent = has_exponent(to_bits(x)) ? integer_exponent(x) + 1 : 0;
    return scaled(x, -*exponent);
}

INLINE real positive_difference(real x, real y)
{
    if (x <= y)
        return 0;
    return is_finite(x) && is_finite(y) ? in_range(x - y) : x - y;
}

static real neighbour(real x, real target)
{
    if (x != x || target != target)
        return x + target;
    if (x == target)
        return target;
    if (x == 0)
        return signed_as(from_bits(1), target);
    bits next = (x < target) == (x > 0) ? to_bits(x) + 1 : to_bits(x) - 1;
    if (!is_normal_exponent(exponent_of(next)))
        errno = ERANGE;
    return from_bits(next);
}
