#include "../stdio/console.h"
#include <stdlib.h>

IF_LINKED void __trax_flush(void);
void __trax_abort(void) __attribute__((noreturn));

void abort(void)
{
    if (__trax_flush)
        __trax_flush();
    __trax_abort();
}
