/* POSIX's 48-bit generator, private to the thread. */
#define WIDTH 64
#include "../../../runtime/float/ieee.h"
#include "../library.h"

static u64 state;

PUBLIC void srand48(long seed) { state = (u64)(u32)seed << 16 | 0x330e; }

PUBLIC double drand48(void)
{
    state = (state * 0x5deece66d + 11) & 0xffffffffffff;
    return state ? from_bits(to_bits(state) - 48 * HIDDEN_BIT) : 0; /* state / 2^48, without a product */
}
