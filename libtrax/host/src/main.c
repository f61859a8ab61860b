/* The entry of a program that defines trax_main, with either linkage, and no main. */
#include "host.h"

#define QUOTED(text) #text
#define LABEL(prefix, name) __asm__(QUOTED(prefix) name)

__attribute__((weak)) void in_c(void) LABEL(__USER_LABEL_PREFIX__, "trax_main");
__attribute__((weak)) void in_cpp(void) LABEL(__USER_LABEL_PREFIX__, "_Z9trax_mainv");

__attribute__((weak)) int main(void)
{
    if (!in_c && !in_cpp)
        __trax_host_fail("the program", "defines neither main nor trax_main");
    (in_c ? in_c : in_cpp)();
    return 0;
}
