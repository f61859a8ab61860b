#include "check.h"

volatile int one = 1;
int calls;
static int next(void) { return ++calls; }

HAS_TYPE((char)1 + (short)1, int);
HAS_TYPE(1u + 1L, unsigned long);
HAS_TYPE(1u + 1LL, long long);
HAS_TYPE(1 << 1LL, int);
HAS_TYPE(2147483648, long long);
HAS_TYPE(0x80000000, unsigned);
HAS_TYPE(1LL * 1.0f, float);
HAS_TYPE('a', int);
HAS_TYPE(u'a', unsigned short);
HAS_TYPE(one ? (const int *)0 : (volatile int *)0, const volatile int *);
HAS_TYPE(one ? (int *)0 : (void *)0, int *);
HAS_TYPE(one ? (int *)0 : (void *)1, void *);

static void conversions(void) {
    signed char c = 127 * one;
    _Bool b = 0.25f * one;
    unsigned short s = -one;
    CHECK(++c == -128 && b == 1 && s == 65535);
    CHECK(b++ == 1 && b == 1 && --b == 0 && --b == 1);
    CHECK((s /= -1) == 1 && (c *= 0.5) == -64);
    CHECK(-one > 1u && -one < 1LL && (_Bool)(1LL << 40 * one));
    CHECK(-7 * one / 2 == -3 && -7 * one % 2 == -1 && -8 * one >> 1 == -4);
    CHECK((float)(16777217 * one) == 16777216.0f && (unsigned)(4e9 * one) == 4000000000u);
}

static void order(void) {
    int a[3] = {0};
    calls = 0;
    a[next()] += 5;
    CHECK(calls == 1 && a[1] == 5);
    CHECK((next() ?: 9) == 2 && (0 && next()) == 0 && (one || next()) && calls == 2);
    CHECK(sizeof next() == 4 && _Generic(next(), int: 1, default: next()) && calls == 2);
}

static void pointers(void) {
    struct triple { int a, b, c; } rows[4], *p = rows + 3;
    int grid[2][3] = {{1, 2, 3}, {4, 5, 6}}, (*row)[3] = grid;
    CHECK(rows - p == -3 && p - 1u == &rows[2] && (void *)p - 12 == p - 1);
    CHECK(2 [*++row] == 6 && (**next)() == calls);
}

struct bits { int a : 3; unsigned b : 5; _Bool c : 1; unsigned long long d : 40; unsigned e : 32; };

static void bit_fields(void) {
    struct bits s = {-1, 31, 1, 0xffffffffff, -1};
    CHECK(s.b - 32 < 0 && s.e > 0 && s.d + 1 == 0);
    CHECK((s.a = 4 * one) == -4 && ++s.b == 0 && s.b-- == 0 && s.b == 31 && (s.c = 2) == 1);
    CHECK(s.a == -4 && s.d == 0xffffffffff);
}

static void literals(void) {
    CHECK(sizeof "é" == 3 && sizeof u"😀" == 6 && sizeof("a" U"b") == 12 && U"😀"[0] == 0x1f600);
    CHECK('\377' == -1 && 'ab' == 0x6162 && L'\u00e9' == 233 && 0x1.8p1f == 3 && __func__[0] == 'l');
}

static void built_ins(void) {
    int sum;
    float zero = one - 1;
    CHECK(__builtin_clz(one) == 31 && __builtin_ctzll(1LL << 40 * one) == 40 && __builtin_ffs(8 * one) == 4);
    CHECK(__builtin_popcount(-one) == 32 && __builtin_bswap32(one) == 1 << 24);
    CHECK(__builtin_add_overflow(2147483647, one, &sum) && !__builtin_mul_overflow(-3, one, &sum) && sum == -3);
    CHECK(__builtin_isnan(zero / zero) && __builtin_signbit(-zero) && __builtin_isinf(1 / zero));
    CHECK(__builtin_expect(one + 1, 0) == 2 && __builtin_constant_p(3) && !__builtin_constant_p(one));
}

int main(void) {
    conversions(), order(), pointers(), bit_fields(), literals(), built_ins();
}
