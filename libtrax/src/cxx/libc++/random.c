/* The two sources of randomness that are not templates. */
#include <stdlib.h>
#include <trax.h>

#include "../../library.h"

static unsigned sixteen_bits(void) { return (int)(trax_rand() * 65536) & 0xffff; }

/* random_device's constructors, destructor, operator() and entropy(). Threads share its stream, so their seeds differ. */
PUBLIC void _ZNSt3__113random_deviceC1ERKNS_12basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE(void *device, void *name) {}
PUBLIC void _ZNSt3__113random_deviceC2ERKNS_12basic_stringIcNS_11char_traitsIcEENS_9allocatorIcEEEE(void *device, void *name) {}
PUBLIC void _ZNSt3__113random_deviceD1Ev(void *device) {}
PUBLIC double _ZNKSt3__113random_device7entropyEv(void *device) { return 0; }

PUBLIC unsigned _ZNSt3__113random_deviceclEv(void *device)
{
    unsigned high = sixteen_bits();
    return high << 16 | sixteen_bits();
}

/* random_shuffle's generator: __rs_get(), and __rs_default's destructor and operator() */
PUBLIC void *_ZNSt3__18__rs_getEv(void *generator) { return generator; }
PUBLIC void _ZNSt3__112__rs_defaultD1Ev(void *generator) {}

PUBLIC unsigned _ZNSt3__112__rs_defaultclEv(void *generator)
{
    unsigned high = rand();
    return high << 16 ^ rand();
}
