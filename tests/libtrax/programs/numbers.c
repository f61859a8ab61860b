/* Reading numbers, random numbers, and the maths functions that no other test reaches. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void integers(void)
{
    static const char *const texts[] = {" \t+12ab",
                                        "-0x1F",
                                        "0x",
                                        "0777",
                                        "089",
                                        "-",
                                        "z",
                                        "9223372036854775807",
                                        "-9223372036854775809",
                                        "18446744073709551616",
                                        "-1"};
    static const int bases[] = {0, 10, 16, 36};
    for (int t = 0; t < 11; t++, puts("")) {
        for (int b = 0; b < 4; b++) {
            char *end;
            errno = 0;
            long long value = strtoll(texts[t], &end, bases[b]);
            printf("%llx %d %d ", value, (int)(end - texts[t]), errno == ERANGE);
            printf("%llx|", strtoull(texts[t], NULL, bases[b]));
        }
    }
    printf("%d %ld %lu %d %lld\n", atoi("-17x"), atol("2147483647"), strtoul("ff", NULL, 16), abs(-3),
           llabs(-4));
    printf("%d %d %lld\n", div(-7, 2).quot, div(-7, 2).rem, lldiv(1LL << 40, 1000).rem);
}

static void reals(void)
{
    static const char *const texts[] = {"1",
                                        " -0",
                                        ".5e1x",
                                        "1e",
                                        "1e+",
                                        ".",
                                        "0.1",
                                        "9007199254740993",
                                        "9007199254740993.00000000000000000001",
                                        "16777217",
                                        "16777217.0000000001",
                                        "1e23",
                                        "1.7976931348623158e308",
                                        "1.8e308",
                                        "2.4703282292062328e-324",
                                        "1e-99999999999",
                                        "1e-45",
                                        "0x1.8p1",
                                        "0x.00000000000000000123456789abcdef01",
                                        "0xg",
                                        "-Infinity",
                                        "infinit",
                                        "nan(tag)",
                                        "nan("};
    for (int t = 0; t < 24; t++) {
        char *end;
        errno = 0;
        double value = strtod(texts[t], &end);
        printf("%a %d %d ", value, (int)(end - texts[t]), errno == ERANGE);
        printf("%a\n", strtof(texts[t], NULL));
    }
}

static void parts(volatile double x)
{
    int exponent, quotient;
    double whole, fraction = modf(x, &whole), mantissa = frexp(x, &exponent), rest = remquo(x, 2, &quotient);
    printf("%a %a %a %d %a %d %d ", whole, fraction, mantissa, exponent, rest, quotient, ilogb(x));
    float whole_f, fraction_f = modff(x, &whole_f), mantissa_f = frexpf(x, &exponent);
    printf("%a %a %a %d ", whole_f, fraction_f, mantissa_f, exponent);
    printf("%ld %lld %g %g %.10Lg %d\n", lround(x), llrintf(x), fmin(x, NAN), fmaxf(x, 1), expl(x),
           fpclassify(x));
}

int main(void)
{
    integers();
    reals();
    parts(2.5), parts(-5), parts(0.1);
    printf("%d ", rand());
    srand(3000000000u);
    srand48(7);
    printf("%d %a\n", rand(), drand48());
}
