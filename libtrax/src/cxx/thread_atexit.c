/* A thread's end is its program's end, so thread_local objects are destroyed with the static ones. */
#include "../library.h"

int __cxa_atexit(void (*)(void *), void *, void *);

PUBLIC int __cxa_thread_atexit(void (*function)(void *), void *object, void *module)
{
    return __cxa_atexit(function, object, module);
}
