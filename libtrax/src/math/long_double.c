/* long double has double's format, so each of its functions is a jump to double's. */
#include "../library.h"
#include <math.h>

typedef long double real;

#define UNARY(name, twin) PUBLIC real name(real x) { return twin(x); }
#define BINARY(name, twin) PUBLIC real name(real x, real y) { return twin(x, y); }

UNARY(acosl, acos) UNARY(asinl, asin) UNARY(atanl, atan) UNARY(cosl, cos) UNARY(sinl, sin) UNARY(tanl, tan)
UNARY(acoshl, acosh) UNARY(asinhl, asinh) UNARY(atanhl, atanh) UNARY(coshl, cosh) UNARY(sinhl, sinh)
UNARY(tanhl, tanh) UNARY(expl, exp) UNARY(exp2l, exp2) UNARY(expm1l, expm1) UNARY(logl, log)
UNARY(log10l, log10) UNARY(log1pl, log1p) UNARY(log2l, log2) UNARY(logbl, logb) UNARY(cbrtl, cbrt)
UNARY(fabsl, fabs) UNARY(sqrtl, sqrt) UNARY(erfl, erf) UNARY(erfcl, erfc) UNARY(lgammal, lgamma)
UNARY(tgammal, tgamma) UNARY(ceill, ceil) UNARY(floorl, floor) UNARY(nearbyintl, nearbyint) UNARY(rintl, rint)
UNARY(roundl, round) UNARY(truncl, trunc)

BINARY(atan2l, atan2) BINARY(hypotl, hypot) BINARY(powl, pow) BINARY(fmodl, fmod)
BINARY(remainderl, remainder) BINARY(copysignl, copysign) BINARY(nextafterl, nextafter)
BINARY(nexttowardl, nexttoward) BINARY(fdiml, fdim) BINARY(fmaxl, fmax) BINARY(fminl, fmin)

PUBLIC real frexpl(real x, int *exponent) { return frexp(x, exponent); }
PUBLIC real ldexpl(real x, int power) { return ldexp(x, power); }
PUBLIC real scalbnl(real x, int power) { return scalbn(x, power); }
PUBLIC real scalblnl(real x, long power) { return scalbln(x, power); }
PUBLIC real modfl(real x, real *whole) { return *whole = trunc(x), modf(x, &(double){0}); }
PUBLIC real remquol(real x, real y, int *quotient) { return remquo(x, y, quotient); }
PUBLIC real fmal(real x, real y, real z) { return fma(x, y, z); }
PUBLIC real nanl(const char *tag) { return nan(tag); }
PUBLIC int ilogbl(real x) { return ilogb(x); }
PUBLIC long lrintl(real x) { return lrint(x); }
PUBLIC long lroundl(real x) { return lround(x); }
PUBLIC long long llrintl(real x) { return llrint(x); }
PUBLIC long long llroundl(real x) { return llround(x); }
