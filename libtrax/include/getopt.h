#ifndef _GETOPT_H
#define _GETOPT_H

#include <bits/getopt.h>

#define no_argument 0
#define required_argument 1
#define optional_argument 2

struct option {
    const char *name;
    int has_arg;
    int *flag;
    int val;
};

__TRAX_BEGIN_C
int getopt_long(int, char *const[], const char *, const struct option *, int *);
__TRAX_END_C

#endif
