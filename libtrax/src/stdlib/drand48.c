/* POSIX's 48-bit generators, private to the thread. */
#define WIDTH 64
#include "../../../runtime/float/ieee.h"
#include "../library.h"

#define MULTIPLIER 0x5deece66d
#define ADDEND 11

/* What lcong48 has changed in those two, so that all state starts as zero. */
static u64 multiplier_change;
static u32 addend_change;
static unsigned short own_state[3];

INLINE u64 joined(const unsigned short *parts) { return join_words(parts[2], (u32)parts[1] << 16 | parts[0]); }

INLINE void split(u64 value, unsigned short *parts)
{
    parts[0] = value, parts[1] = value >> 16, parts[2] = value >> 32;
}

INLINE u64 advance(unsigned short *state)
{
    u64 old = joined(state), next = old * MULTIPLIER + (ADDEND + addend_change);
    if (RARELY(multiplier_change != 0))
        next += old * multiplier_change;
    split(next, state);
    return next & 0xffffffffffff;
}

static double next_real(unsigned short *state)
{
    u64 value = advance(state);
    return value ? from_bits(to_bits(value) - 48 * HIDDEN_BIT) : 0; /* value / 2^48, without a product */
}

static u32 next_word(unsigned short *state) { return advance(state) >> 16; }

static void restart(u64 state, u64 multiplier, u32 addend)
{
    split(state, own_state);
    multiplier_change = multiplier - MULTIPLIER;
    addend_change = addend - ADDEND;
}

PUBLIC double erand48(unsigned short state[3]) { return next_real(state); }
PUBLIC long nrand48(unsigned short state[3]) { return next_word(state) >> 1; }
PUBLIC long jrand48(unsigned short state[3]) { return next_word(state); }
PUBLIC double drand48(void) { return next_real(own_state); }
PUBLIC long lrand48(void) { return next_word(own_state) >> 1; }
PUBLIC long mrand48(void) { return next_word(own_state); }

PUBLIC void srand48(long seed) { restart((u64)(u32)seed << 16 | 0x330e, MULTIPLIER, ADDEND); }
PUBLIC void lcong48(unsigned short values[7]) { restart(joined(values), joined(values + 3), values[6]); }

PUBLIC unsigned short *seed48(unsigned short seed[3])
{
    static unsigned short previous[3];
    u64 state = joined(seed);
    split(joined(own_state), previous);
    restart(state, MULTIPLIER, ADDEND);
    return previous;
}
