/* What unistd.h and getopt.h share. Not for programs to include. */
#ifndef __TRAX_GETOPT_H
#define __TRAX_GETOPT_H

#include <bits/common.h>

__TRAX_BEGIN_C
extern char *optarg;
extern int optind, opterr, optopt;

int getopt(int, char *const[], const char *);
__TRAX_END_C

#endif
