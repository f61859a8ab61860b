/* A signal comes only from raise or abort, in the same thread. */
#ifndef _SIGNAL_H
#define _SIGNAL_H

#include <bits/common.h>

#define SIGHUP 1
#define SIGINT 2
#define SIGQUIT 3
#define SIGILL 4
#define SIGTRAP 5
#define SIGABRT 6
#define SIGBUS 7
#define SIGFPE 8
#define SIGKILL 9
#define SIGUSR1 10
#define SIGSEGV 11
#define SIGUSR2 12
#define SIGPIPE 13
#define SIGALRM 14
#define SIGTERM 15
#define NSIG 16

#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)
#define SIG_ERR ((void (*)(int))-1)

typedef int sig_atomic_t;

__TRAX_BEGIN_C
void (*signal(int, void (*)(int)))(int);
int raise(int);
__TRAX_END_C

#endif
