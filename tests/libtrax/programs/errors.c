/* What each maths function leaves in errno, for arguments at and past the edges of its domain and range. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#define COUNT(array) (int)(sizeof(array) / sizeof *(array))
#define ROW(name) {#name, name##f, name}

static const struct {
    const char *name;
    float (*single)(float);
    double (*twice)(double);
} unary[] = {
    ROW(sin),   ROW(cos),   ROW(tan),   ROW(asin),  ROW(acos), ROW(atan), ROW(sinh),  ROW(cosh),   ROW(tanh),
    ROW(asinh), ROW(acosh), ROW(atanh), ROW(exp),   ROW(exp2), ROW(expm1), ROW(log),  ROW(log2),   ROW(log10),
    ROW(log1p), ROW(cbrt),  ROW(sqrt),  ROW(erf),   ROW(erfc), ROW(logb), ROW(tgamma), ROW(lgamma),
};

static const struct {
    const char *name;
    float (*single)(float, float);
    double (*twice)(double, double);
} binary[] = {ROW(pow), ROW(hypot), ROW(fmod), ROW(remainder), ROW(fdim), ROW(nextafter), ROW(atan2)};

static const float floats[] = {0, 1e-40f, 0.5f, -1, 1, 2, -2, 200.5f, -2000.5f, 3e38f, -3e38f, INFINITY, -INFINITY, NAN};
static const double doubles[] = {0, 1e-320, 0.5, -1, 1, 2, -2, 200.5, -2000.5, 1.7e308, -1.7e308, INFINITY, -INFINITY, NAN};

static volatile double result;

#define SHOW(call) (errno = 0, result = call, putchar(errno == EDOM ? 'D' : errno == ERANGE ? 'R' : '.'))

int main(void)
{
    for (int x = 0; x < COUNT(floats); x++) {
        for (int f = 0; f < COUNT(unary); f++) {
            printf("%s %d ", unary[f].name, x);
            SHOW(unary[f].single(floats[x])), SHOW(unary[f].twice(doubles[x])), puts("");
        }
        for (int f = 0; f < COUNT(binary); f++) {
            printf("%s %d ", binary[f].name, x);
            for (int y = 0; y < COUNT(floats); y++)
                SHOW(binary[f].single(floats[x], floats[y])), SHOW(binary[f].twice(doubles[x], doubles[y]));
            puts("");
        }
        SHOW(ilogbf(floats[x])), SHOW(ilogb(doubles[x]));
        SHOW(ldexpf(floats[x], 5000)), SHOW(ldexp(doubles[x], -5000)), puts("");
    }
}
