/* The machine's float functions, to take the place of the host's, whose last bits differ. Include this in a C
   file of its own, and compile the program with -fno-builtin. */
#include "../src/math/single/atanf.c"
#include "../src/math/single/erff.c"
#include "../src/math/single/expf.c"
#include "../src/math/single/logf.c"
#include "../src/math/single/powf.c"
#include "../src/math/single/reduce_float.c"
#include "../src/math/single/roots.c"
#include "../src/math/single/sinf.c"
#include "../src/math/single/sixteenths.c"
