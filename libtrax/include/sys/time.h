#ifndef _SYS_TIME_H
#define _SYS_TIME_H

#include <sys/types.h>

struct timeval {
    time_t tv_sec;
    suseconds_t tv_usec;
};

struct timezone {
    int tz_minuteswest, tz_dsttime;
};

#define timersub(a, b, result)                                       \
    do {                                                             \
        suseconds_t __usec = (a)->tv_usec - (b)->tv_usec;            \
        (result)->tv_sec = (a)->tv_sec - (b)->tv_sec - (__usec < 0); \
        (result)->tv_usec = __usec < 0 ? __usec + 1000000 : __usec;  \
    } while (0)

__TRAX_BEGIN_C
int gettimeofday(struct timeval *, void *);
__TRAX_END_C

#endif
