/* Clocks count from the start of the run, at 1 GHz. The date is not known, and the only time zone is UTC. */
#ifndef _TIME_H
#define _TIME_H

#include <bits/common.h>
#include <bits/time_types.h>

#define CLOCKS_PER_SEC 1000000L
#define TIME_UTC 1

struct tm {
    int tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm_wday, tm_yday, tm_isdst;
    long tm_gmtoff;
    const char *tm_zone;
};

__TRAX_BEGIN_C
clock_t clock(void);
time_t time(time_t *), mktime(struct tm *);
int timespec_get(struct timespec *, int);
double difftime(time_t, time_t);
struct tm *gmtime(const time_t *), *localtime(const time_t *);
char *asctime(const struct tm *), *ctime(const time_t *);
size_t strftime(char *, size_t, const char *, const struct tm *);

#ifdef __TRAX_POSIX
#define CLOCK_REALTIME 0
#define CLOCK_MONOTONIC 1
#define CLOCK_PROCESS_CPUTIME_ID 2
#define CLOCK_THREAD_CPUTIME_ID 3
#define CLOCK_MONOTONIC_RAW 4

typedef int clockid_t;

int clock_gettime(clockid_t, struct timespec *), clock_getres(clockid_t, struct timespec *);
int nanosleep(const struct timespec *, struct timespec *);
time_t timegm(struct tm *);
struct tm *gmtime_r(const time_t *, struct tm *), *localtime_r(const time_t *, struct tm *);
char *asctime_r(const struct tm *, char *), *ctime_r(const time_t *, char *);
void tzset(void);
#endif
__TRAX_END_C

#endif
