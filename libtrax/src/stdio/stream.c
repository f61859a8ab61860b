/* The streams of output are with the console, so that naming one links it. */
#include "stream.h"

static const FILE input = {IS_INPUT};
PUBLIC FILE *const stdin = (FILE *)&input;

/* Its name is the message of the fault, since a text would take local store. */
void __trax_use_of_unopened_file(void) { __builtin_trap(); }
