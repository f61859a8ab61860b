// The machine's interface for C++. It declares nothing of the maths library but sqrt, since old programs
// define their own pow, floor and the like; the standard headers may come before or after it.
#ifndef _TRAX_HPP
#define _TRAX_HPP

#include "msa.h"
#include "trax.h"

// As a template, it gives way to a program's own.
template <class = void> inline float sqrt(float __value) { return __builtin_sqrtf(__value); }

#if !TRAX
#include <stdio.h>
#endif

// Old programs mark values as used with these.
#define usei(value)
#define usef(value)

#endif
