/* Conversions from integers, each given as a sign and a magnitude. */
#include "unpacked.h"

INLINE real from_word(u32 sign, u32 magnitude)
{
    if (!magnitude)
        return from_bits(0);
    int shift = __builtin_clz(magnitude);
    return pack_normal(sign, narrowed(BIAS + 31 - shift, join_words(magnitude << shift, 0)));
}

INLINE real from_two_words(u32 sign, u64 magnitude)
{
    if (!magnitude)
        return from_bits(0);
    int shift = __builtin_clzll(magnitude);
    return pack_normal(sign, narrowed(BIAS + 63 - shift, magnitude << shift));
}
