#define _POSIX_C_SOURCE 200809L
#include "../state.h"
#include <time.h>

unsigned __trax_host_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (unsigned)now.tv_sec * 1000000000u + (unsigned)now.tv_nsec;
}
