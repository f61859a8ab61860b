// The C library as C++ sees it: its overloads, its namespace, and varargs in both directions.
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

static_assert(sizeof std::sin(1.0f) == 4 && sizeof std::sin(1) == 8 && sizeof std::pow(2.0f, 2) == 8, "");
static_assert(sizeof std::abs(-1.5f) == 4 && sizeof std::abs(-1LL) == 8 && FLT_MANT_DIG == 24, "");

static double sum(const char *kinds, ...)
{
    std::va_list arguments, again;
    va_start(arguments, kinds);
    va_copy(again, arguments);
    double total = va_arg(again, int);
    for (; *kinds; ++kinds)
        total += *kinds == 'i' ? va_arg(arguments, int)
               : *kinds == 'l' ? va_arg(arguments, long long) : va_arg(arguments, double);
    va_end(again);
    va_end(arguments);
    return total;
}

int main()
{
    volatile float x = -2.25f;
    assert(std::abs(x) == 2.25f && std::sqrt(-x) == 1.5f && std::floor(x) == -3 && std::fmod(x, 1.0f) == -0.25f);
    assert(std::fmin(x, NAN) == x && std::copysign(1.0f, x) == -1 && std::lround(x) == -2);
    assert(std::isfinite(x) && std::signbit(x) && std::isinf(x / 0.0f) && std::fpclassify(x) == FP_NORMAL);
    float quiet = NAN;
    assert(!std::memcmp(&quiet, "\0\0\xc0\x7f", 4));
    int exponent;
    float whole;
    assert(std::frexp(x, &exponent) == -0.5625f && exponent == 2 && std::ldexp(x, exponent) == -9);
    assert(std::modf(x, &whole) == -0.25f && whole == -2);
    assert(std::fabs(std::sin(x) * std::sin(x) + std::cos(x) * std::cos(x) - 1) < 4 * FLT_EPSILON);

    assert(sum("idlidid", 1, 0.5, 1LL << 33, 2, 0.25f, 'a', 8.0) == 8589934701.75);

    char text[32];
    std::snprintf(text, sizeof text, "%d %lld %s", INT_MIN, 1LL << 35, "end");
    assert(!std::strcmp(text, "-2147483648 34359738368 end") && std::strchr(text, 'e') == text + 24);

    std::uint8_t byte = 0;
    for (int each : {100, 200, 300})
        byte += each;
    assert(byte == 88);
}
