/* C++'s static objects. Each thread has its own, so a guard is a plain flag. */
#include "../library.h"

PUBLIC int __cxa_guard_acquire(const char *guard) { return !*guard; }
PUBLIC void __cxa_guard_release(char *guard) { *guard = 1; }

/* Its address tells __cxa_atexit which module an object is from, and there is only one. */
PUBLIC char __dso_handle;
