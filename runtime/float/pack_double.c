#define WIDTH 64
#include "extreme.h"

double __trax_pack_double(u32 sign, int exponent, bits significand, u32 rest)
{
    return round_extreme(sign, (unpacked){exponent, significand, rest});
}
