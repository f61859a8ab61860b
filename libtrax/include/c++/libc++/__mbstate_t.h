// Tells libc++ where the C library has mbstate_t.
#include <bits/mbstate.h>
