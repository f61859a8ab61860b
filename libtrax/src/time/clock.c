/* Every clock counts the cycles of the run, as nanoseconds. */
#include "../characters.h"
#include "../failure.h"
#include "calendar.h"
#include <sys/resource.h>
#include <sys/times.h>
#include <unistd.h>

#define NO_CLOCK ((u32)-1)
#define SECOND 1000000000u
#define MICROSECOND 1000u

u32 __trax_cycles(void);

/* The machine's counter has 32 bits. This one is right so long as it is read every 4 seconds. */
static int read_clock(struct timespec *time)
{
    static u32 last, wraps;
    u32 cycles = __trax_cycles();
    *time = (struct timespec){0};
    if (cycles == NO_CLOCK)
        return fail(ENOSYS);
    wraps += cycles < last;
    last = cycles;
    u64 now = join_words(wraps, cycles);
    *time = now < SECOND ? (struct timespec){0, now} : (struct timespec){now / SECOND, now % SECOND};
    return 0;
}

INLINE int is_clock(clockid_t id) { return is_between(id, CLOCK_REALTIME, CLOCK_MONOTONIC_RAW); }

PUBLIC clock_t clock(void)
{
    struct timespec now;
    return read_clock(&now) ? -1 : now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / MICROSECOND;
}

PUBLIC int timespec_get(struct timespec *now, int base)
{
    return base == TIME_UTC && !read_clock(now) ? base : 0;
}

PUBLIC int clock_gettime(clockid_t id, struct timespec *now)
{
    return is_clock(id) ? read_clock(now) : fail(EINVAL);
}

PUBLIC int clock_getres(clockid_t id, struct timespec *resolution)
{
    if (!is_clock(id))
        return fail(EINVAL);
    if (resolution)
        *resolution = (struct timespec){.tv_nsec = 1};
    return 0;
}

PUBLIC int gettimeofday(struct timeval *time, void *zone)
{
    struct timespec now;
    int status = read_clock(&now);
    if (time)
        *time = (struct timeval){now.tv_sec, now.tv_nsec / MICROSECOND};
    if (zone)
        *(struct timezone *)zone = (struct timezone){0};
    return status;
}

PUBLIC int getrusage(int who, struct rusage *usage)
{
    *usage = (struct rusage){0};
    return who == RUSAGE_SELF ? gettimeofday(&usage->ru_utime, NULL) : fail(EINVAL);
}

PUBLIC clock_t times(struct tms *spent)
{
    struct timespec now;
    int status = read_clock(&now);
    clock_t ticks = now.tv_sec * TICKS_PER_SECOND + now.tv_nsec / (SECOND / TICKS_PER_SECOND);
    if (spent)
        *spent = (struct tms){.tms_utime = ticks};
    return status ? -1 : ticks;
}

static int wait_for(u64 nanoseconds)
{
    u32 start = __trax_cycles();
    if (start == NO_CLOCK)
        return fail(ENOSYS);
    for (u64 waited = 0; waited < nanoseconds;) {
        u32 step = __trax_cycles() - start;
        waited += step, start += step;
    }
    return 0;
}

PUBLIC int nanosleep(const struct timespec *length, struct timespec *left)
{
    if (length->tv_sec < 0 || (u32)length->tv_nsec >= SECOND)
        return fail(EINVAL);
    return wait_for((u64)length->tv_sec * SECOND + length->tv_nsec);
}

PUBLIC int usleep(useconds_t microseconds) { return wait_for((u64)microseconds * MICROSECOND); }
PUBLIC unsigned sleep(unsigned seconds) { return wait_for((u64)seconds * SECOND) ? seconds : 0; }
