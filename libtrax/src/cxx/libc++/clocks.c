/* The clocks of <chrono>. */
#include <time.h>

#include "../../library.h"

struct time_point {
    long long ticks;
};

static long long nanoseconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

/* steady_clock::now() */
PUBLIC struct time_point _ZNSt3__16chrono12steady_clock3nowEv(void)
{
    return (struct time_point){nanoseconds(CLOCK_MONOTONIC)};
}

/* system_clock counts microseconds: now(), to_time_t() and from_time_t() */
PUBLIC struct time_point _ZNSt3__16chrono12system_clock3nowEv(void)
{
    return (struct time_point){nanoseconds(CLOCK_REALTIME) / 1000};
}

PUBLIC time_t _ZNSt3__16chrono12system_clock9to_time_tERKNS0_10time_pointIS1_NS0_8durationIxNS_5ratioILx1ELx1000000EEEEEEE(
    const struct time_point *when)
{
    return when->ticks / 1000000;
}

PUBLIC struct time_point _ZNSt3__16chrono12system_clock11from_time_tEl(time_t seconds)
{
    return (struct time_point){seconds * 1000000LL};
}
