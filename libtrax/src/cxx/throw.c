/* `throw`, and std::exception. A program can have no handler, so a throw ends it, as the standard says. */
#include <stdio.h>
#include <stdlib.h>

#include "../library.h"

void _ZdlPv(void *);

struct type_info {
    const void *const *kind; /* two words into one of the vtables below */
    const char *name;
    const struct type_info *base; /* of a class that has just one */
};

struct exception {
    const struct {
        void *destructors[2];
        const char *(*what)(struct exception *);
    } *virtuals;
};

/* The kinds of type. Only their addresses matter. */
PUBLIC const void *const _ZTVN10__cxxabiv120__si_class_type_infoE[2] = {0};
PUBLIC const void *const _ZTVN10__cxxabiv121__vmi_class_type_infoE[2] = {0};
PUBLIC const void *const _ZTVN10__cxxabiv117__class_type_infoE[2] = {0};
PUBLIC const void *const _ZTVN10__cxxabiv116__enum_type_infoE[2] = {0};
PUBLIC const void *const _ZTVN10__cxxabiv119__pointer_type_infoE[2] = {0};

/* The types that the compiler leaves to the library: std::exception, the numbers and the strings. */
PUBLIC const struct type_info _ZTISt9exception = {0};
PUBLIC const struct type_info _ZTIb = {0};
PUBLIC const struct type_info _ZTIc = {0};
PUBLIC const struct type_info _ZTIi = {0};
PUBLIC const struct type_info _ZTIj = {0};
PUBLIC const struct type_info _ZTIl = {0};
PUBLIC const struct type_info _ZTIm = {0};
PUBLIC const struct type_info _ZTIf = {0};
PUBLIC const struct type_info _ZTId = {0};
PUBLIC const struct type_info _ZTIPc = {0};
PUBLIC const struct type_info _ZTIPKc = {0};

/* std::exception's destructors (of a base, of a whole object, and for delete), what() and vtable */
PUBLIC void _ZNSt9exceptionD2Ev(void *object) {}
PUBLIC void _ZNSt9exceptionD1Ev(void *object) {}
PUBLIC void _ZNSt9exceptionD0Ev(void *object) { _ZdlPv(object); }
PUBLIC const char *_ZNKSt9exception4whatEv(void *object) { return "std::exception"; }
PUBLIC void *const _ZTVSt9exception[] = {0, 0, _ZNSt9exceptionD1Ev, _ZNSt9exceptionD0Ev, _ZNKSt9exception4whatEv};

/* std::uncaught_exception() and std::uncaught_exceptions() */
PUBLIC _Bool _ZSt18uncaught_exceptionv(void) { return 0; }
PUBLIC int _ZSt19uncaught_exceptionsv(void) { return 0; }

PUBLIC void __cxa_rethrow(void)
{
    fputs("terminate called after throwing an exception\n", stderr);
    abort();
}

PUBLIC void *__cxa_allocate_exception(size_t size)
{
    void *object = malloc(size);
    if (!object)
        __cxa_rethrow();
    return object;
}

PUBLIC void __cxa_throw(struct exception *object, const struct type_info *type, void *destructor)
{
    while (type->kind == _ZTVN10__cxxabiv120__si_class_type_infoE + 2)
        type = type->base;
    if (type == &_ZTISt9exception) {
        fputs(object->virtuals->what(object), stderr);
        fputc('\n', stderr);
    }
    __cxa_rethrow();
}
