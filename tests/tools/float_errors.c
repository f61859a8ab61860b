/* The worst error of each float function, on the host, whose floats are the machine's. The library's sources
   are linked in, and the host's double functions are the reference.

   usage: float_errors [STRIDE [FUNCTION [LOW HIGH]]] tries every STRIDE-th float with a magnitude in range. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROW(name) {#name "f", name##f, name}

static const struct {
    const char *name;
    float (*ours)(float);
    double (*reference)(double);
} unary[] = {
    ROW(sin),  ROW(cos),   ROW(tan),   ROW(asin),  ROW(acos), ROW(atan), ROW(sinh),   ROW(cosh),
    ROW(tanh), ROW(asinh), ROW(acosh), ROW(atanh), ROW(exp),  ROW(exp2), ROW(expm1),  ROW(log),
    ROW(log2), ROW(log10), ROW(log1p), ROW(cbrt),  ROW(erf),  ROW(erfc),
};

static float from_bits(unsigned bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

static unsigned to_bits(float x)
{
    unsigned bits;
    memcpy(&bits, &x, sizeof x);
    return bits;
}

static double ulps(float got, double exact)
{
    if (isnan(exact) || isinf((float)exact))
        return got == (float)exact || (isnan(got) && isnan(exact)) || fabsf(got) == 0x1.fffffep127f
                   ? 0
                   : INFINITY;
    int exponent = fabs(exact) < 0x1p-126 ? -126 : ilogb(exact);
    return isnan(got) ? INFINITY : fabs(scalbn(got - exact, 23 - exponent));
}

struct worst {
    double error;
    float x, y;
};

static void note(struct worst *worst, double error, float x, float y)
{
    if (error > worst->error)
        *worst = (struct worst){error, x, y};
}

static int report(const char *name, struct worst worst)
{
    printf("%-8s %.2f ulp at %a, %a\n", name, worst.error, worst.x, worst.y);
    fflush(stdout);
    return worst.error > 2;
}

/* The second argument is random: of the first's size, or such that the power is in range. Half of
   the powers are of numbers near 1, whose logarithms need the most precision. */
static int scan_binary(unsigned stride)
{
    struct worst angle = {0}, length = {0}, power = {0};
    for (unsigned long long bits = 1; bits < 0x7f800000; bits += stride) {
        float x = from_bits(bits), y = x * (8 * drand48() - 4), side = bits & 1 ? x : -x;
        note(&angle, ulps(atan2f(y, side), atan2(y, side)), y, side);
        note(&length, ulps(hypotf(x, y), hypot(x, y)), x, y);
        x = bits & 1 ? x : 1 + ldexp(drand48() - 0.5, -(int)(bits >> 1 & 7));
        y = (194 * drand48() - 104) / log(x);
        note(&power, ulps(powf(x, y), pow(x, y)), x, y);
    }
    return report("atan2f", angle) | report("hypotf", length) | report("powf", power);
}

int main(int argc, char **argv)
{
    unsigned stride = argc > 1 ? atoi(argv[1]) : 1, failed = 0;
    unsigned low = argc > 4 ? to_bits(atof(argv[3])) : 0, high = argc > 4 ? to_bits(atof(argv[4])) : ~0u >> 1;
    const char *chosen = argc > 2 ? argv[2] : "";
    for (size_t i = 0; i < sizeof unary / sizeof *unary; i++) {
        if (*chosen && strcmp(chosen, unary[i].name))
            continue;
        struct worst worst = {0};
        for (unsigned bits = low; bits <= high; bits += stride)
            for (int sign = -1; sign <= 1; sign += 2) {
                float x = sign * from_bits(bits);
                note(&worst, ulps(unary[i].ours(x), unary[i].reference(x)), x, 0);
            }
        failed |= report(unary[i].name, worst);
    }
    return failed | (!*chosen && scan_binary(stride));
}
