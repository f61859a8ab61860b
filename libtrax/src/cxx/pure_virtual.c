/* What a vtable holds in place of a pure or a deleted virtual function. */
#include <stdio.h>
#include <stdlib.h>

#include "../library.h"

PUBLIC void __cxa_pure_virtual(void)
{
    fputs("pure virtual method called\n", stderr);
    abort();
}

PUBLIC void __cxa_deleted_virtual(void) { __cxa_pure_virtual(); }
