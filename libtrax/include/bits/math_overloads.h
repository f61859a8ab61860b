// What math.h has in C++ and not in C: a float argument picks the float function. Not for programs to include.
#include <bits/overloads.h>

// A function body that calls the float or the double function, as `real` says.
#define __TRAX_BODY(real, name, ...) \
    { \
        if (sizeof(typename real::type) == sizeof(float)) \
            return __builtin_##name##f(__VA_ARGS__); \
        return __builtin_##name(__VA_ARGS__); \
    }
#define __TRAX_ONE __trax_real<_T>
#define __TRAX_TWO __trax_reals<_T, _U>
#define __TRAX_THREE __trax_reals<typename __TRAX_TWO::type, _V>
#define __TRAX_UNARY(name) \
    template <class _T> inline typename __TRAX_ONE::type name(_T __x) __TRAX_BODY(__TRAX_ONE, name, __x)
#define __TRAX_BINARY(name) \
    template <class _T, class _U> \
    inline typename __TRAX_TWO::type name(_T __x, _U __y) __TRAX_BODY(__TRAX_TWO, name, __x, __y)
#define __TRAX_WITH(second, name) \
    template <class _T> \
    inline typename __TRAX_ONE::type name(_T __x, second __y) __TRAX_BODY(__TRAX_ONE, name, __x, __y)
#define __TRAX_GIVING(result, name) \
    template <class _T> inline typename __trax_if_real<result, _T>::type name(_T __x) __TRAX_BODY(__TRAX_ONE, name, __x)
#define __TRAX_TEST(name) \
    template <class _T> inline bool name(_T __x) { return __builtin_##name(typename __TRAX_ONE::type(__x)); }
#define __TRAX_ORDER(name) \
    template <class _T, class _U> inline bool name(_T __x, _U __y) \
    { return __builtin_##name(typename __TRAX_TWO::type(__x), typename __TRAX_TWO::type(__y)); }

extern "C++" {
template <class _Result, class _T, class = typename __TRAX_ONE::type> struct __trax_if_real { typedef _Result type; };

__TRAX_UNARY(acos) __TRAX_UNARY(asin) __TRAX_UNARY(atan) __TRAX_UNARY(cos) __TRAX_UNARY(sin) __TRAX_UNARY(tan)
__TRAX_UNARY(acosh) __TRAX_UNARY(asinh) __TRAX_UNARY(atanh) __TRAX_UNARY(cosh) __TRAX_UNARY(sinh) __TRAX_UNARY(tanh)
__TRAX_UNARY(exp) __TRAX_UNARY(exp2) __TRAX_UNARY(expm1) __TRAX_UNARY(log) __TRAX_UNARY(log10) __TRAX_UNARY(log1p)
__TRAX_UNARY(log2) __TRAX_UNARY(logb) __TRAX_UNARY(cbrt) __TRAX_UNARY(fabs) __TRAX_UNARY(sqrt) __TRAX_UNARY(erf)
__TRAX_UNARY(erfc) __TRAX_UNARY(lgamma) __TRAX_UNARY(tgamma) __TRAX_UNARY(ceil) __TRAX_UNARY(floor)
__TRAX_UNARY(nearbyint) __TRAX_UNARY(rint) __TRAX_UNARY(round) __TRAX_UNARY(trunc)

__TRAX_BINARY(atan2) __TRAX_BINARY(hypot) __TRAX_BINARY(pow) __TRAX_BINARY(fmod) __TRAX_BINARY(remainder)
__TRAX_BINARY(copysign) __TRAX_BINARY(nextafter) __TRAX_BINARY(fdim) __TRAX_BINARY(fmax) __TRAX_BINARY(fmin)

__TRAX_WITH(int *, frexp) __TRAX_WITH(int, ldexp) __TRAX_WITH(int, scalbn) __TRAX_WITH(long, scalbln)
__TRAX_WITH(long double, nexttoward)

__TRAX_GIVING(int, ilogb) __TRAX_GIVING(long, lrint) __TRAX_GIVING(long, lround)
__TRAX_GIVING(long long, llrint) __TRAX_GIVING(long long, llround)

__TRAX_TEST(isfinite) __TRAX_TEST(isinf) __TRAX_TEST(isnan) __TRAX_TEST(isnormal) __TRAX_TEST(signbit)

__TRAX_ORDER(isgreater) __TRAX_ORDER(isgreaterequal) __TRAX_ORDER(isless) __TRAX_ORDER(islessequal)
__TRAX_ORDER(islessgreater) __TRAX_ORDER(isunordered)

template <class _T> inline int fpclassify(_T __x)
{
    return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, typename __TRAX_ONE::type(__x));
}

template <class _T> inline typename __trax_if_real<float, _T>::type modf(_T __x, float *__whole)
{
    return modff(__x, __whole);
}

template <class _T, class _U> inline typename __TRAX_TWO::type remquo(_T __x, _U __y, int *__quotient)
    __TRAX_BODY(__TRAX_TWO, remquo, __x, __y, __quotient)

template <class _T, class _U, class _V> inline typename __TRAX_THREE::type fma(_T __x, _U __y, _V __z)
    __TRAX_BODY(__TRAX_THREE, fma, __x, __y, __z)
}

#undef __TRAX_BODY
#undef __TRAX_ONE
#undef __TRAX_TWO
#undef __TRAX_THREE
#undef __TRAX_UNARY
#undef __TRAX_BINARY
#undef __TRAX_WITH
#undef __TRAX_GIVING
#undef __TRAX_TEST
#undef __TRAX_ORDER
