#define WIDTH 32
#include "extreme.h"

float __trax_pack_float(u32 sign, int exponent, bits significand, u32 rest)
{
    return round_extreme(sign, (unpacked){exponent, significand, rest});
}
