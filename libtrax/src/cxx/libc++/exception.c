/* std::exception, for the classes that derive from it though nothing is thrown. */
#include "../../library.h"

void _ZdlPv(void *);

/* The destructors: of a base, of a whole object, and for delete */
PUBLIC void _ZNSt9exceptionD2Ev(void *object) {}
PUBLIC void _ZNSt9exceptionD1Ev(void *object) {}
PUBLIC void _ZNSt9exceptionD0Ev(void *object) { _ZdlPv(object); }

PUBLIC const char *_ZNKSt9exception4whatEv(void *object) { return "std::exception"; }

PUBLIC void *const _ZTVSt9exception[] = {0, 0, _ZNSt9exceptionD1Ev, _ZNSt9exceptionD0Ev, _ZNKSt9exception4whatEv};

/* std::uncaught_exception() and std::uncaught_exceptions() */
PUBLIC _Bool _ZSt18uncaught_exceptionv(void) { return 0; }
PUBLIC int _ZSt19uncaught_exceptionsv(void) { return 0; }
