/* The two usual ways for a function to fail. */
#pragma once
#include "library.h"
#include <errno.h>

INLINE int fail(int error) { return errno = error, -1; }
INLINE void *fail_with_null(int error) { return errno = error, NULL; }
