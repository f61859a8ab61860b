#pragma once
#include "../library.h"
#include <stdarg.h>

/* The body of a variadic function that hands its `arguments` on. */
#define FORWARD_AFTER(last, call) \
    va_list arguments;            \
    va_start(arguments, last);    \
    int result = call;            \
    va_end(arguments);            \
    return result
