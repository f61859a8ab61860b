/* The complex functions, with the branch cuts and special values of C11 Annex G. The inverse ones follow
   Kahan, "Branch Cuts for Complex Elementary Functions". The includer defines `real`, LARGEST and EPSILON. */
#include "../../library.h"
#include <float.h>
#include <tgmath.h>

#define OF(x, y) __builtin_complex((real)(x), (real)(y))
#define X __real__ z
#define Y __imag__ z
#define HALF ((real)0.5)

typedef __typeof__(OF(0, 0)) number;

static inline number times_i(number z) { return OF(-Y, X); }
static inline number over_i(number z) { return OF(Y, -X); }
static inline int is_infinite(number z) { return isinf(X) || isinf(Y); }

/* So large that 1 is nothing beside it. */
static inline int is_huge(number z) { return fabs(X) > 1 / EPSILON || fabs(Y) > 1 / EPSILON; }

/* Zero stays zero, even beside an infinity or a NaN. */
static inline real times(real a, real b)
{
    return a == 0 ? a * copysign((real)1, b) : b == 0 ? b * copysign((real)1, a) : a * b;
}

static inline number projection(number z) { return is_infinite(z) ? OF(INFINITY, copysign((real)0, Y)) : z; }

static inline number square_root(number z)
{
    if (isinf(Y))
        return OF(INFINITY, Y);
    if (isinf(X))
        return X > 0 ? OF(X, 0 * Y) : OF(fabs(0 * Y), copysign(X, Y));
    if (X == 0 && Y == 0)
        return OF(0, Y);

    real larger = fmax(fabs(X), fabs(Y));
    real scale = larger > LARGEST / 4 ? HALF : larger < EPSILON ? 1 / EPSILON : 1;
    number scaled = z * (scale * scale);
    real big = sqrt((fabs(creal(scaled)) + fabs(scaled)) * HALF) / scale, small = fabs(Y) / (2 * big);
    return X < 0 ? OF(small, copysign(big, Y)) : OF(big, copysign(small, Y));
}

static inline real log_of_size(number z)
{
    real larger = fmax(fabs(X), fabs(Y)), smaller = fmin(fabs(X), fabs(Y));
    if (isnan(X) || isnan(Y))
        return fabs(z);
    if (larger > LARGEST / 4)
        return log(fabs(z * HALF)) + (real)M_LN2;
    if (larger > HALF && larger < 2)
        return log1p(fma(smaller, smaller, (larger - 1) * (larger + 1))) * HALF;
    return larger < EPSILON ? log(fabs(z / EPSILON)) + log(EPSILON) : log(fabs(z));
}

static inline number logarithm(number z) { return OF(log_of_size(z), carg(z)); }

/* factor * e^x * (cos y + i sin y), in two steps where e^x alone would overflow. */
static inline number spiral(real factor, real x, real y)
{
    real last = x > log(LARGEST) - 1 ? exp(x * HALF) : 1, first = factor * (last == 1 ? exp(x) : last);
    return OF(first * cos(y) * last, y == 0 ? y : first * sin(y) * last);
}

static inline number exponential(number z)
{
    if (isinf(X) && !isfinite(Y))
        return X < 0 ? OF(0, copysign((real)0, Y)) : OF(X, NAN);
    return spiral(1, X, Y);
}

static inline number power(number z, number exponent) { return exp(exponent * log(z)); }

static inline number hyperbolic_cosine(number z)
{
    if (isinf(X) && !isfinite(Y))
        return OF(INFINITY, NAN);
    if (!(fabs(X) > -log(EPSILON)))
        return OF(cosh(X) * cos(Y), times(sinh(X), sin(Y)));
    number far = spiral(HALF, fabs(X), Y);
    return X < 0 ? ~far : far;
}

static inline number hyperbolic_sine(number z)
{
    if (isinf(X) && !isfinite(Y))
        return OF(X, NAN);
    if (!(fabs(X) > -log(EPSILON)))
        return OF(times(sinh(X), cos(Y)), times(cosh(X), sin(Y)));
    number far = spiral(HALF, fabs(X), Y);
    return X < 0 ? -~far : far;
}

static inline number hyperbolic_tangent(number z)
{
    if (isinf(X) && !isfinite(Y))
        return OF(copysign((real)1, X), copysign((real)0, Y));
    real sine = sin(Y), cosine = cos(Y);
    if (fabs(X) > -log(EPSILON) && isfinite(Y))
        return OF(copysign((real)1, X), 4 * sine * cosine * exp(-2 * fabs(X)));
    real growth = sinh(X), divisor = growth * growth + cosine * cosine;
    return OF(X == 0 ? X : growth * cosh(X) / divisor, Y == 0 ? Y : sine * cosine / divisor);
}

/* The size of the imaginary part of both the arc sine and the arc cosine, given sqrt(1 - z) and sqrt(1 + z). */
static inline real arc_height(number z, number below, number above)
{
    if (is_huge(z))
        return log_of_size(z) + (real)M_LN2;
    return fabs(asinh(creal(below) * cimag(above) - cimag(below) * creal(above)));
}

static inline number arc_sine(number z)
{
    number below = sqrt(1 - z), above = sqrt(1 + z);
    real width = is_huge(z) ? fabs(Y) : creal(below) * creal(above) - cimag(below) * cimag(above);
    return OF(X == 0 ? X : atan2(X, width), copysign(arc_height(z, below, above), Y));
}

static inline number arc_cosine(number z)
{
    number below = sqrt(1 - z), above = sqrt(1 + z);
    real angle = is_huge(z) ? atan2(fabs(Y), X) : 2 * atan2(creal(below), creal(above));
    return OF(X == 0 ? (real)M_PI_2 : angle, copysign(arc_height(z, below, above), -Y));
}

static inline number area_cosine(number z)
{
    number arc = acos(z);
    return OF(fabs(cimag(arc)), copysign(creal(arc), Y));
}

static inline number area_tangent(number z)
{
    real x = fabs(X);
    if (is_huge(z)) {
        real size = fabs(z * HALF), across = is_infinite(z) ? 0 : x / 4 / size / size;
        return OF(copysign(across, X), isnan(Y) ? Y : isnan(X) && !isinf(Y) ? X : copysign((real)M_PI_2, Y));
    }
    real gap = hypot(1 - x, Y);
    real across = gap < EPSILON ? (log((real)2) - log(gap)) * HALF : log1p(4 * x / gap / gap) / 4;
    real angle = x == 1 && Y != 0 ? atan2(copysign((real)2, Y), -fabs(Y)) : atan2(2 * Y, (1 - x) * (1 + x) - Y * Y);
    return OF(x == 0 ? X : copysign(across, X), angle * HALF);
}
