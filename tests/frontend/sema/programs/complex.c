#include <stdarg.h>

#include "check.h"

#define I 1.0if
typedef _Complex float cf;
typedef _Complex double cd;

static const cd base = 1 + 2 * I;
static cd derived = base * base - base / 2, list[] = {2, -3.5i, (1 + I) / (1 - I)};
static double imaginary = __imag__ (base + 1);
static struct { char c; cf z; _Complex char small; } record = {1, 4.0f - I, 3 + 4i};
static volatile float zero = 0, two = 2;
static int calls;

static cf counted(cf z) { return calls++, z; }
static cd mixed(int n, cf a, cd b, _Complex char c, _Complex long long d) { return n + a + b + c + d; }
static _Complex short narrow(_Complex short z) { return -z; }
static cd last(int n, ...)
{
    va_list list;
    va_start(list, n);
    cf first = va_arg(list, cf);
    cd second = va_arg(list, cd);
    va_end(list);
    return first + second;
}

int main(void)
{
    cf z = 3 + two * two * I, w = two - I;
    HAS_TYPE(z + 1, cf);
    HAS_TYPE(z * 1.0, cd);
    HAS_TYPE(1i, _Complex int);
    HAS_TYPE(__real__ z, float);
    HAS_TYPE(two ? z : 1.0, cd);
    CHECK(sizeof record == 16 && _Alignof(cd) == 8 && record.z == 4 - I && record.small == 3 + 4i);
    CHECK(derived == -3.5 + 3i && list[1] == -3.5i && list[2] == I && imaginary == 2);
    CHECK(z + w == 5 + 3 * I && z - w == 1 + 5 * I && z * w == 10 + 5 * I && z * w / w == z);
    CHECK(2 * z == 6 + 8 * I && z / 2 == 1.5 + 2 * I && 5 / w == 2 + I && 1 - w == -1 + I);
    CHECK(-z == -3 - 4 * I && ~z == 3 - 4 * I && z != 3 && (int)z == 3 && (cd)z / (cd)w == 0.4 + 2.2i);
    CHECK(two * I && !(zero * I) && (_Bool)(two * I) && (zero || I));

    __imag__ z = 1, z *= z, z += 1, z++, __real__ z -= 2;
    CHECK(z == 8 + 6 * I && *&__imag__ z == 6);
    z = counted(z) * counted(w) + __real__ (counted(z) + 1) + __imag__ (float)counted(z);
    CHECK(calls >= 3 && z == 31 + 4 * I);
    CHECK(mixed(1, z, I, 2i, 3 + 1i) == 35 + 8 * I && narrow(1 - 2i) == -1 + 2i && last(0, w, base) == 3 + I);

    /* Annex G: infinities survive, and a real operand leaves the other part alone. */
    float infinite = two / zero;
    z = __builtin_complex(infinite, infinite);
    CHECK(__real__ (z * (two + zero * I)) == infinite && __imag__ (w / (zero * I)) == -infinite);
    CHECK((cd)w / z == 0 && __builtin_signbit(__imag__ (two + ~(cf)zero)));
    CHECK((two * 1e300 + 2e300i) / (two * 1e300 + 2e300i) == 1);

    _Complex int n = 14 + (int)two * 4i, d = (int)two + 3i;
    CHECK(n * d == 4 + 58i && n / d == 2 - 4i && n / 2 == 7 + 4i);
    CHECK(__builtin_powif(two, -2) == 0.25f && __builtin_powi(zero - 1, 16777217) == -1);
    return 0;
}
