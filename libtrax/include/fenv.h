/* The machine rounds to nearest and has no exception flags, so the other modes and the flags have no macros. */
#ifndef _FENV_H
#define _FENV_H

#include <bits/common.h>

#define FE_TONEAREST 0
#define FE_ALL_EXCEPT 0
#define FE_DFL_ENV ((const fenv_t *)-1)

typedef int fenv_t, fexcept_t;

__TRAX_BEGIN_C
int fegetround(void), fesetround(int);
int feclearexcept(int), feraiseexcept(int), fetestexcept(int);
int fegetexceptflag(fexcept_t *, int), fesetexceptflag(const fexcept_t *, int);
int fegetenv(fenv_t *), feholdexcept(fenv_t *), fesetenv(const fenv_t *), feupdateenv(const fenv_t *);
__TRAX_END_C

#endif
