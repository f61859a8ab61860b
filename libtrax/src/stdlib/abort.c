#include "../stdio/console.h"
#include <signal.h>
#include <stdlib.h>

IF_LINKED int __trax_handle_signal(int number);
IF_LINKED void __trax_flush(void);
void __trax_abort(void) __attribute__((noreturn));

void abort(void)
{
    if (__trax_handle_signal)
        __trax_handle_signal(SIGABRT);
    if (__trax_flush)
        __trax_flush();
    __trax_abort();
}
