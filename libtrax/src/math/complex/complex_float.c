typedef float real;
#define LARGEST FLT_MAX
#define EPSILON FLT_EPSILON
#include "functions.h"

PUBLIC real crealf(number z) { return X; }
PUBLIC real cimagf(number z) { return Y; }
PUBLIC real cabsf(number z) { return hypot(X, Y); }
PUBLIC real cargf(number z) { return atan2(Y, X); }
PUBLIC number conjf(number z) { return ~z; }
PUBLIC number cprojf(number z) { return projection(z); }
PUBLIC number csqrtf(number z) { return square_root(z); }
PUBLIC number cexpf(number z) { return exponential(z); }
PUBLIC number clogf(number z) { return logarithm(z); }
PUBLIC number ccoshf(number z) { return hyperbolic_cosine(z); }
PUBLIC number csinhf(number z) { return hyperbolic_sine(z); }
PUBLIC number ctanhf(number z) { return hyperbolic_tangent(z); }
PUBLIC number ccosf(number z) { return cosh(times_i(z)); }
PUBLIC number csinf(number z) { return over_i(sinh(times_i(z))); }
PUBLIC number ctanf(number z) { return over_i(tanh(times_i(z))); }
PUBLIC number cacosf(number z) { return arc_cosine(z); }
PUBLIC number casinf(number z) { return arc_sine(z); }
PUBLIC number catanf(number z) { return over_i(atanh(times_i(z))); }
PUBLIC number cacoshf(number z) { return area_cosine(z); }
PUBLIC number casinhf(number z) { return over_i(asin(times_i(z))); }
PUBLIC number catanhf(number z) { return area_tangent(z); }
PUBLIC number cpowf(number z, number exponent) { return power(z, exponent); }
