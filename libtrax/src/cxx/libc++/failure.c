/* Where libc++ would throw, the program ends. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../library.h"

/* __libcpp_verbose_abort(). Every container mentions it, so it does without printf: it knows %s alone. */
PUBLIC void _ZNSt3__122__libcpp_verbose_abortEPKcz(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (format[0] == '%' && format[1] == 's') {
            fputs(va_arg(arguments, const char *), stderr);
            format++;
        } else if (format[0] == '%') {
            break;
        } else {
            fputc(*format, stderr);
        }
    }
    fputc('\n', stderr);
    abort();
}

/* std::terminate(), and __throw_bad_alloc() and __throw_runtime_error() */
PUBLIC void _ZSt9terminatev(void) { _ZNSt3__122__libcpp_verbose_abortEPKcz("terminate called"); }
PUBLIC void _ZSt17__throw_bad_allocv(void) { _ZNSt3__122__libcpp_verbose_abortEPKcz("out of memory"); }
PUBLIC void _ZNSt3__121__throw_runtime_errorEPKc(const char *why) { _ZNSt3__122__libcpp_verbose_abortEPKcz("%s", why); }
