/* Apart from new, so that only a program that sets a handler has its call counted in the stack. */
#include "../library.h"

typedef void (*new_handler)(void);

static new_handler handler;

/* std::get_new_handler() and std::set_new_handler() */
PUBLIC new_handler _ZSt15get_new_handlerv(void) { return handler; }

PUBLIC new_handler _ZSt15set_new_handlerPFvvE(new_handler next)
{
    new_handler previous = handler;
    handler = next;
    return previous;
}

/* Whether there was one to call. */
int __trax_call_new_handler(void)
{
    if (!handler)
        return 0;
    handler();
    return 1;
}
