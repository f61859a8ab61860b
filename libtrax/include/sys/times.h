#ifndef _SYS_TIMES_H
#define _SYS_TIMES_H

#include <sys/types.h>

struct tms {
    clock_t tms_utime, tms_stime, tms_cutime, tms_cstime;
};

__TRAX_BEGIN_C
clock_t times(struct tms *);
__TRAX_END_C

#endif
