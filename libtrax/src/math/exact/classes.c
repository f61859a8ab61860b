/* BSD's names, from before C had macros for these. */
#include "../../library.h"

PUBLIC int finite(double x) { return __builtin_isfinite(x); }
PUBLIC int finitef(float x) { return __builtin_isfinite(x); }
PUBLIC int isinff(float x) { return __builtin_isinf_sign(x); }
PUBLIC int isnanf(float x) { return __builtin_isnan(x); }
