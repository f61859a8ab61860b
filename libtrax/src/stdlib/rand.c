/* The additive generator x[n] = x[n - 3] + x[n - 31], seeded so that it gives the numbers of glibc's rand. */
#include "../library.h"

enum { LONG_LAG = 31, SHORT_LAG = 3, WARM_UP = 10 * LONG_LAG };
enum { MODULUS = 0x7fffffff, MULTIPLIER = 16807 };

static u32 history[LONG_LAG];
static int oldest, seeded;

static int next(void)
{
    u32 sum = history[oldest] +=
        history[oldest < SHORT_LAG ? oldest + LONG_LAG - SHORT_LAG : oldest - SHORT_LAG];
    oldest = oldest == LONG_LAG - 1 ? 0 : oldest + 1;
    return sum >> 1;
}

static void start(int seed)
{
    history[0] = seed = seed ? seed : 1;
    for (int i = 1; i < LONG_LAG; i++) {
        /* Schrage's method keeps the product within a word. */
        seed = seed % (MODULUS / MULTIPLIER) * MULTIPLIER -
               seed / (MODULUS / MULTIPLIER) * (MODULUS % MULTIPLIER);
        history[i] = seed += seed < 0 ? MODULUS : 0;
    }
    oldest = SHORT_LAG;
    seeded = 1;
    for (int i = 0; i < WARM_UP; i++)
        next();
}

INLINE int draw(void)
{
    if (!seeded)
        start(1);
    return next();
}

PUBLIC void srand(unsigned seed) { start(seed); }
PUBLIC void srandom(unsigned seed) { start(seed); }
PUBLIC int rand(void) { return draw(); }
PUBLIC long random(void) { return draw(); }

/* Three steps of the C standard's example generator give 11, 10 and 10 bits, as in glibc. */
PUBLIC int rand_r(unsigned *state)
{
    int result = 0;
    for (int step = 0; step < 3; step++) {
        *state = *state * 1103515245 + 12345;
        result = result << 10 | (*state >> 16 & (step ? 0x3ff : 0x7ff));
    }
    return result;
}
