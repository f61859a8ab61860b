/* simtrax's trax.hpp declares printf with C++ linkage, and some projects keep a copy of that header. */
#include <stdarg.h>
#include <stdio.h>

#include "../library.h"

PUBLIC int _Z6printfPKcz(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int count = vprintf(format, arguments);
    va_end(arguments);
    return count;
}
