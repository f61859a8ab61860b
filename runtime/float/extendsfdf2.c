#include "two_formats.h"

double __extendsfdf2(float a)
{
    bits x = to_bits(a);
    unpacked parts = unpack_normal(x);
    if (RARELY(!is_normal_exponent(parts.exponent))) {
        if (!magnitude_of(x))
            parts = (unpacked){BIAS - DOUBLE_BIAS, 0, 0};
        else if (!parts.exponent)
            parts = unpack(x);
        else
            parts = (unpacked){BIAS + DOUBLE_BIAS + 1, parts.significand | (is_nan(x) ? QUIET_BIT : 0), 0};
    }
    u64 fraction = (u64)(parts.significand & (HIDDEN_BIT - 1)) << (DOUBLE_FRACTION_BITS - FRACTION_BITS);
    u64 exponent = (u64)(parts.exponent - BIAS + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS;
    return (union double_bits){.pattern = join_words(sign_of(x), 0) | exponent | fraction}.value;
}
