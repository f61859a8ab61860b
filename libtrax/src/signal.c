/* As on Linux, a handler stays in place after it has run. */
#include "characters.h"
#include "failure.h"
#include "stdio/console.h"
#include <signal.h>
#include <stdlib.h>

IF_LINKED void __trax_flush(void);

typedef void (*handler)(int);

static handler handlers[NSIG];

/* Returns 0 if the signal is left to its default, which ends the thread. */
int __trax_handle_signal(int number)
{
    handler chosen = handlers[number];
    if (chosen != SIG_DFL && chosen != SIG_IGN)
        chosen(number);
    return chosen != SIG_DFL;
}

PUBLIC handler signal(int number, handler new)
{
    if (!is_between(number, 1, NSIG - 1) || number == SIGKILL)
        return errno = EINVAL, SIG_ERR;
    handler old = handlers[number];
    handlers[number] = new;
    return old;
}

PUBLIC int raise(int number)
{
    if (!is_between(number, 0, NSIG - 1))
        return fail(EINVAL);
    if (!number || __trax_handle_signal(number))
        return 0;
    if (number == SIGABRT)
        abort();
    if (__trax_flush)
        __trax_flush();
    _Exit(128 + number); /* as a shell reports it */
}
