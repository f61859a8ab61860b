/* Output to the two streams. A file that must not bring it into a link declares these again, IF_LINKED. */
#pragma once
#include "stream.h"

void __trax_put(FILE *stream, char c);
void __trax_flush(void);
