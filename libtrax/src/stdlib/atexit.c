/* Exit handlers. They are kept in the heap, so a program pays only for those that it has. */
#include "../library.h"
#include <stdlib.h>

struct handler {
    struct handler *earlier;
    void (*function)(void *);
    void *argument;
};

static struct handler *at_exit, *at_quick;

/* The start-up code calls exit only if it is linked. */
__attribute__((used)) static void (*const wants_exit)(int) = exit;

static int add(struct handler **list, void (*function)(void *), void *argument)
{
    struct handler *handler = malloc(sizeof *handler);
    if (!handler)
        return -1;
    *handler = (struct handler){*list, function, argument};
    *list = handler;
    return 0;
}

/* A handler may add more. */
static void run(struct handler **list)
{
    for (struct handler *handler; (handler = *list);) {
        *list = handler->earlier;
        handler->function(handler->argument);
    }
}

PUBLIC int __cxa_atexit(void (*function)(void *), void *object, void *module)
{
    return add(&at_exit, function, object);
}
PUBLIC int atexit(void (*function)(void)) { return add(&at_exit, (void (*)(void *))function, NULL); }
PUBLIC int at_quick_exit(void (*function)(void)) { return add(&at_quick, (void (*)(void *))function, NULL); }

void __trax_run_exit_handlers(void) { run(&at_exit); }

PUBLIC void quick_exit(int status)
{
    run(&at_quick);
    _Exit(status);
}
