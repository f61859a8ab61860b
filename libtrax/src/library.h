/* What all the library's sources share. */
#pragma once
#include "../../runtime/words.h"
#include "../include/bits/common.h"

/* One member holds several functions. Each is weak, so that a program may define its own and still use the
 * others. */
#define PUBLIC __attribute__((weak))

/* Declares a function that is called only if something else has brought it into the link. */
#define IF_LINKED __attribute__((weak))

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
