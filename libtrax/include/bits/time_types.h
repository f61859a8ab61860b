/* What time.h shares with the POSIX headers. Not for programs to include. */
#ifndef __TRAX_TIME_TYPES_H
#define __TRAX_TIME_TYPES_H

typedef long time_t, clock_t;

struct timespec {
    time_t tv_sec;
    long tv_nsec;
};

#endif
