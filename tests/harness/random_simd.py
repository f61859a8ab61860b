"""Seeded random `#pragma omp simd` loops, with branches and inner loops that lanes take differently."""

import random

from tests.harness.random_vectors import PRELUDE

_SHARED = """
#include <math.h>
static const int table[8] = { 3, -1, 0, 7, 12, -20, 5, 1 };
static int in[32], out[64];
static float real[32];
int step = 2;
static int clipped(int a, int b) { if (a < b) return b - a; if (a > 40) return 40; return a; }
static APART int mixed(int a, int b) { return a * 3 ^ b; }
"""
_LOOPS = (
    "int i = 0; i < n; i++", "int i = 1; i <= n; i++", "int i = n; i > 0; i--", "unsigned i = 0; i != n; i++",
    "int i = 0; i < 2 * n; i += 2", "int i = 1; i < 2 * n; i += k - 1", "int i = 2 * n; i >= 0; i -= step",
    "unsigned i = 0; i <= 2 * n; i = (k & 1) + i",
)  # fmt: skip


class _Loop:
    def __init__(self, number):
        self.random = random.Random(number)
        self.name = f"loop{number}"
        self.counters = []

    def integer(self, depth=2):
        choice = self.random.choice
        if not depth:
            return choice(("a", "b", "c", "(int)i", "k", "in[i]", "3", *self.counters * 2))
        a, b = self.integer(depth - 1), self.integer(self.random.randrange(depth))
        return choice((
            f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"({a} ^ {b})", f"({a} >> 1)", f"table[{a} & 7]",
            f"({b} > 0 ? {a} / {b} : 1)", f"clipped({a}, {b})", f"mixed({a}, {b})", f"(short){a}",
            f"({a} % 5)",
            f"({self.test(depth - 1)})", f"own[{a} & 3]", f"((unsigned){a} < 8 ? table[{a}] : 0)", a, a,
        ))  # fmt: skip

    def real(self, depth=2):
        choice = self.random.choice
        if not depth:
            return choice(("x", "y", "1.5f", "0.0f", f"(float){self.integer(0)}"))
        a, b = self.real(depth - 1), self.real(self.random.randrange(depth))
        return choice((
            f"({a} + {b})", f"({a} - {b})", f"({a} * {b})", f"({a} / {b})", f"sqrtf({a})", f"fabsf({a})",
            f"({a} < {b} ? {a} : {b})", f"(fmaxf({a}, {b}) + 0.0f)", f"-(float){a}",
        ))  # fmt: skip

    def test(self, depth=1):
        choice = self.random.choice
        relation = choice(("<", "<=", ">", ">=", "==", "!="))
        match self.random.randrange(6):
            case 0:
                return f"{self.real(depth)} {relation} {self.real(0)}"
            case 1:
                return f"{choice(('k', *self.counters))} {relation} {choice((1, 2, 3))}"
            case 2 if depth:
                return f"({self.test(0)} {choice(('&&', '||'))} {self.test(0)})"
        return f"({self.integer(depth)} & 7) {relation} {choice(('4', f'({self.integer(0)} & 7)'))}"

    def statement(self, depth):
        choice = self.random.choice
        match self.random.randrange(14):
            case 0 | 1 if depth:
                otherwise = choice(("", f"else {{ {self.block(depth - 1)} }}"))
                return f"if ({self.test()}) {{ {self.block(depth - 1)} }} {otherwise}"
            case 2 | 3 if depth:
                j, bound = f"j{len(self.counters)}", choice(("k", "4", f"({self.integer(1)} & 3)"))
                self.counters.append(j)
                body = self.block(depth - 1)
                self.counters.pop()
                return f"{{ int {j}; for ({j} = 0; {j} < {bound} && {j} < 5; {j}++) {{ {body} }} c += {j}; }}"
            case 4:
                exits = ("break", "break", "goto done") * bool(self.counters)
                return f"if ({self.test()}) {{ b++; {choice(('continue', *exits))}; }}"
            case 5 if depth:
                arms = (
                    f"case {n}: {choice('abc')} = {self.integer(1)}; {choice(('break;', ''))}" for n in (0, 2)
                )
                return f"switch ({self.integer(1)} & 3) {{ {' '.join(arms)} default: a++; }}"
            case 6:
                return choice(
                    (f"own[{self.integer(0)} & 3] = a;", f"sum += {self.integer(1)};", "out[32 + i] ^= b;")
                )
            case 7:
                return self.reduction()
            case 8 | 9:
                return f"{choice('xy')} = {self.real()};"
        return f"{choice('abc')} = {self.integer()};"

    def reduction(self):
        choice, value = self.random.choice, self.integer(1)
        return choice((
            f"if ({value} {choice(('>', '>='))} most) most = {value};",
            f"{{ unsigned u = {value}; least = least {choice(('<', '<='))} u ? least : u; }}",
            f"{{ float f = {self.integer(0)} + 0.5f; if (f {choice(('<', '<='))} nearest) nearest = f; }}",
            f"if ({self.test(0)}) found = k;",
        ))  # fmt: skip

    def block(self, depth):
        return "\n".join(self.statement(depth) for _ in range(self.random.randint(1, 3)))

    def text(self):
        return f"""
APART unsigned {self.name}(int k) {{
    int n = k + {self.random.randrange(12)}, sum = k, most = -2, found = 1, walker = k;
    unsigned least = 9;
    float nearest = 6;
    for (int i = 0; i < 32; i++) in[i] = i * i * k % 23 - 4, out[i] = out[32 + i] = real[i] = 0;
#pragma omp simd reduction(+: sum) reduction(max: most, found) reduction(min: least, nearest)
    for ({self.random.choice(_LOOPS)}) {{
        walker += k;
        int a = i, b = in[i], c = {self.random.choice(("k", "walker"))}, own[4] = {{ 1, a, b, 2 }};
        float x = b * 0.5f, y = k;
        {self.block(3)}
        {self.block(2)}
    done:
        out[i] = a + 3 * b + 5 * c;
        real[i] = x + y;
    }}
    unsigned h = sum + 3 * most + 5 * least + 7 * found + 11 * walker + float_bits(nearest);
    for (int i = 0; i < 32; i++) h = h * 31 + out[i] + 7 * out[32 + i] + float_bits(real[i]);
    return h;
}}
"""


def source_of(numbers):
    loops = [_Loop(number) for number in numbers]
    calls = " ".join(f"trax_printi({each.name}(seed));" for each in loops)
    return PRELUDE + _SHARED + "".join(each.text() for each in loops) + f"int main(void) {{ {calls} }}\n"
