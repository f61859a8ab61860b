/* The frame of a function that pieces.py writes. */

#define ENTER \
    if (RARELY(r[ZERO].u)) \
        return pc | MUST_STEP; \
    const u32 word_count = chip->word_count; \
    i64 left = thread->left; \
    u32 at, taken; \
    u64 way_out;

/* To code that this piece does not hold. */
#define GO_OUT(address) { way_out = address; goto out; }

/* To the stepper. The address and the count since the label share a constant, which keeps this short. */
#define LEAVE(address, executed) { way_out = address | (u64)executed << 32; goto leave; }

#define EXIT \
leave: \
    left -= way_out >> 32; \
    way_out = (u32)way_out | MUST_STEP; \
out: \
    thread->left = left; \
    return way_out;
