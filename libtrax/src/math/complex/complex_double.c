typedef double real;
#define LARGEST DBL_MAX
#define EPSILON DBL_EPSILON
#include "functions.h"

PUBLIC real (creal)(number z) { return X; }
PUBLIC real (cimag)(number z) { return Y; }
PUBLIC real cabs(number z) { return hypot(X, Y); }
PUBLIC real (carg)(number z) { return atan2(Y, X); }
PUBLIC number (conj)(number z) { return ~z; }
PUBLIC number (cproj)(number z) { return projection(z); }
PUBLIC number csqrt(number z) { return square_root(z); }
PUBLIC number cexp(number z) { return exponential(z); }
PUBLIC number clog(number z) { return logarithm(z); }
PUBLIC number ccosh(number z) { return hyperbolic_cosine(z); }
PUBLIC number csinh(number z) { return hyperbolic_sine(z); }
PUBLIC number ctanh(number z) { return hyperbolic_tangent(z); }
PUBLIC number ccos(number z) { return cosh(times_i(z)); }
PUBLIC number csin(number z) { return over_i(sinh(times_i(z))); }
PUBLIC number ctan(number z) { return over_i(tanh(times_i(z))); }
PUBLIC number cacos(number z) { return arc_cosine(z); }
PUBLIC number casin(number z) { return arc_sine(z); }
PUBLIC number catan(number z) { return over_i(atanh(times_i(z))); }
PUBLIC number cacosh(number z) { return area_cosine(z); }
PUBLIC number casinh(number z) { return over_i(asin(times_i(z))); }
PUBLIC number catanh(number z) { return area_tangent(z); }
PUBLIC number cpow(number z, number exponent) { return power(z, exponent); }
