/* Exit handlers. A program pays only for those that it has. */
#include "../library.h"
#include <stdlib.h>

struct handler {
    struct handler *earlier;
    void (*function)(void *);
    void *argument;
};

/* The linker reserves a slot for each call that registers a handler. Only one that runs again needs the heap. */
extern struct handler __exit_slots[];
extern char __exit_slot_count[];

static int slots_used;
static struct handler *at_exit, *at_quick;

/* The start-up code calls exit only if it is linked. */
__attribute__((used)) static void (*const wants_exit)(int) = exit;

static int add(struct handler **list, void (*function)(void *), void *argument)
{
    int has_slot = slots_used < (int)__exit_slot_count;
    struct handler *handler = has_slot ? &__exit_slots[slots_used++] : malloc(sizeof *handler);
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

/* C++ code never looks at the result, and a destructor must not be lost in silence. */
PUBLIC int __cxa_atexit(void (*function)(void *), void *object, void *module)
{
    if (add(&at_exit, function, object))
        abort();
    return 0;
}

PUBLIC int atexit(void (*function)(void)) { return add(&at_exit, (void (*)(void *))function, NULL); }
PUBLIC int at_quick_exit(void (*function)(void)) { return add(&at_quick, (void (*)(void *))function, NULL); }

void __trax_run_exit_handlers(void) { run(&at_exit); }

PUBLIC void quick_exit(int status)
{
    run(&at_quick);
    _Exit(status);
}
