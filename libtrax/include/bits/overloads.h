// How math.h and stdlib.h give C++ its overloads. Not for programs to include.
//
// Every overload is a template, so that a program's own `float fabs(float)` is preferred to it, and no clash.
#ifndef __TRAX_OVERLOADS_H
#define __TRAX_OVERLOADS_H

extern "C++" {
// `type` is the floating type that a maths function computes an argument in. Only arithmetic types have one.
template <bool> struct __trax_double_if {};
template <> struct __trax_double_if<true> { typedef double type; };
template <class _T> struct __trax_real : __trax_double_if<__is_enum(_T)> {};

#define __TRAX_REAL(argument, real) template <> struct __trax_real<argument> { typedef real type; };
#define __TRAX_INTEGERS(kind) __TRAX_REAL(signed kind, double) __TRAX_REAL(unsigned kind, double)
__TRAX_REAL(float, float) __TRAX_REAL(double, double) __TRAX_REAL(long double, long double)
__TRAX_REAL(bool, double) __TRAX_REAL(char, double) __TRAX_INTEGERS(char) __TRAX_INTEGERS(short)
__TRAX_INTEGERS(int) __TRAX_INTEGERS(long) __TRAX_INTEGERS(long long)
#undef __TRAX_REAL
#undef __TRAX_INTEGERS

// The same, for a function of two arguments.
template <class _T, class _U, class _A = typename __trax_real<_T>::type, class _B = typename __trax_real<_U>::type>
struct __trax_reals { typedef __typeof__(_A() + _B()) type; };

// `type` is there for the types that abs takes, besides int.
template <class _T> struct __trax_signed {};
template <> struct __trax_signed<long> { typedef long type; };
template <> struct __trax_signed<long long> { typedef long long type; };
template <> struct __trax_signed<float> { typedef float type; };
template <> struct __trax_signed<double> { typedef double type; };
template <> struct __trax_signed<long double> { typedef long double type; };

#ifdef __TRAX__
extern "C" int abs(int);
#endif

template <class _T> inline typename __trax_signed<_T>::type abs(_T __x)
{
    if (!_T(0.5))
        return __x < 0 ? -__x : __x;
    return sizeof __x == sizeof(float) ? __builtin_fabsf(__x) : __builtin_fabs(__x);
}
}

#endif
