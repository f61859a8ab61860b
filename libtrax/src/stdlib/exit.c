#include "../stdio/console.h"
#include <stdlib.h>

IF_LINKED void __trax_run_exit_handlers(void);
IF_LINKED void __trax_flush(void);
extern void (*const __fini_array_start[])(void), (*const __fini_array_end[])(void);

void exit(int status)
{
    if (__trax_run_exit_handlers)
        __trax_run_exit_handlers();
    for (int i = __fini_array_end - __fini_array_start; i > 0; i--)
        __fini_array_start[i - 1]();
    if (__trax_flush)
        __trax_flush();
    _Exit(status);
}
