/* There is one rounding mode and there are no flags, so the environment has nothing to hold. */
#include "library.h"
#include <fenv.h>

PUBLIC int fegetround(void) { return FE_TONEAREST; }
PUBLIC int fesetround(int mode) { return mode != FE_TONEAREST; }

PUBLIC int feclearexcept(int flags) { return 0; }
PUBLIC int feraiseexcept(int flags) { return flags != 0; }
PUBLIC int fetestexcept(int flags) { return 0; }
PUBLIC int fegetexceptflag(fexcept_t *saved, int flags) { return *saved = 0; }
PUBLIC int fesetexceptflag(const fexcept_t *saved, int flags) { return 0; }

PUBLIC int fegetenv(fenv_t *saved) { return *saved = 0; }
PUBLIC int feholdexcept(fenv_t *saved) { return *saved = 0; }
PUBLIC int fesetenv(const fenv_t *saved) { return 0; }
PUBLIC int feupdateenv(const fenv_t *saved) { return 0; }
