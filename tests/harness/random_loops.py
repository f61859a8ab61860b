"""Seeded C programs that are dense with loops over float and integer arrays.

Each loop's counter is first run here, on the arguments that it will get, so that the loop ends and stays in
its arrays. Arrays overlap, and counters start and stop near the ends of their types, where they may wrap.
"""

import operator
import random
from typing import NamedTuple

_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}
_MOST_TRIPS = 30
_REACH = 60  # of a counter, as an index
_CALLS = 5

_PRELUDE = """\
#include <stdio.h>
#include <string.h>
static unsigned ints[512], sum;
static float floats[512];
static short shorts[512];
static unsigned char bytes[512];
static volatile int zero;
static unsigned bits(float x) { unsigned u; memcpy(&u, &x, 4); return x == x ? u : 0; }
__attribute__((noinline)) static void fill(void) {
    for (unsigned i = 0, x = 1; i < 512; i++, x = x * 69069 + 1)
        ints[i] = x >> 9, floats[i] = (int)x >> 24, shorts[i] = x >> 11, bytes[i] = x >> 20;
}
__attribute__((noinline)) static void report(void) {
    for (int i = 0; i < 512; i++)
        sum = sum * 31 + ints[i] + bits(floats[i]) + shorts[i] * 7 + bytes[i];
    printf("%u\\n", sum);
}
"""


class Type(NamedTuple):
    name: str
    bits: int
    is_signed: bool

    def wrap(self, number):
        least = -(1 << self.bits - 1) if self.is_signed else 0
        return (number - least) % (1 << self.bits) + least

    def literal(self, number):
        return f"({self.name}){number % 2**64}ull"


_INT = Type("int", 32, True)
_TYPES = (
    *[_INT] * 5, *[Type("unsigned", 32, False)] * 3, Type("long long", 64, True),
    Type("unsigned long long", 64, False), Type("short", 16, True), Type("unsigned char", 8, False),
)  # fmt: skip


class Kernel:
    """A function round one loop, whose counter `i` goes from `first` to `last`."""

    def __init__(self, rng):
        self.rng = rng
        self.walks = rng.random() < 0.2  # the counter is a pointer
        self.type = _INT if self.walks else rng.choice(_TYPES)
        self.step = rng.choice([1, 1, 1, 1, 2, 3, -1, -1, -2])
        usual = ["<", "<", "<=", "!="] if self.step > 0 else [">", ">=", "!="]
        self.relation = rng.choice(usual if rng.random() < 0.9 else list(_RELATIONS))
        self.tests_first = rng.random() < 0.75
        self.fuel = rng.randrange(2, _MOST_TRIPS) if rng.random() < 0.2 else None  # for another way out
        self.is_index = self.walks or rng.random() < 0.6  # or else its distance from `first` is
        self.span = self.step * rng.randint(0, 5) if rng.random() < 0.15 else None  # from first to last
        self.first = self.last = None  # unless they are constants
        if self.span is None and rng.random() < 0.55 and (limits := self._limits()):
            self.first = limits[0]
            self.last = limits[1] if rng.random() < 0.35 else None

    def _limits(self):
        """Values for `first` and `last` with which the loop behaves, if any are found."""
        rng, half = self.rng, 1 << self.type.bits - 1
        for _ in range(40):
            edge = 0 if self.is_index else rng.choice([0, half, 1 << 31, 1 << 32, rng.getrandbits(32)])
            first = rng.choice([0, 0, 1, edge + rng.randint(-25, 25), edge + rng.randint(-25, 25)])
            first = self.type.wrap(first) if self.first is None else self.first
            near = first + self.step * rng.randint(-2, 20) + rng.choice([0, 0, 1])
            far = rng.choice([half - 1, half, half + 1, -1, 0])
            last = self.type.wrap(near if self.walks or rng.random() < 0.85 else far)
            last = last if self.span is None else self.type.wrap(first + self.span)
            if self._behaves(first, last if self.last is None else self.last):
                return first, last
        return None

    def _behaves(self, first, last):
        holds, counter = _RELATIONS[self.relation], first
        for trip in range(_MOST_TRIPS + 1):
            if trip == self.fuel or ((trip or self.tests_first) and not holds(counter, last)):
                return True
            if abs(counter if self.is_index else _INT.wrap(counter - first)) > _REACH:
                return False
            counter = self.type.wrap(counter + self.step)
        return False

    def calls(self, name):
        rng = self.rng
        for _ in range(_CALLS):
            if limits := self._limits():
                first, last = (f"{self.type.literal(each)} + zero" for each in limits)
                offsets = [256 + rng.randint(-3, 3) for _ in range(4)]
                pointers = "ints + {}, ints + {}, floats + {}, floats + {}".format(*offsets)
                width = rng.choice([1, 3, 7, 16, 150, 1920, 2047, 2049, 5001, -5, -8])
                numbers = f"{rng.randint(-3, 3)} + zero, {width} + zero"
                yield f"    sum = sum * 31 + {name}({first}, {last}, {pointers}, {numbers});"

    def definition(self, name):
        rng, type_ = self.rng, self.type.name
        lines = [
            "__attribute__((noinline))" if rng.random() < 0.9 else "static",
            f"unsigned {name}({type_} first, {type_} last,",
            "    unsigned *a, unsigned *b, float *f, float *g, int stride, int width) {",
            "unsigned s = 1, t[4] = {1, 2, 3, 4}, *out = ints + 100; float x = 0.5f; int fuel = 0;",
        ]
        for variable, value in (("first", self.first), ("last", self.last)):
            if value is not None:
                lines.append(f"{variable} = {self.type.literal(value)};")
        if self.span is not None:
            lines.append(f"last = first + {self.span};")
        lines.append("unsigned *i = a + first;" if self.walks else f"{type_} i = first;")
        test = f"i {self.relation} {'a + last' if self.walks else 'last'}"
        body = [self._statement() for _ in range(rng.choice([1, 1, 2, 2, 3]))]
        if self.fuel:
            body.append(f"if (++fuel == {self.fuel}) break;")
        if rng.random() < 0.15:
            lines.append(f"#pragma GCC unroll {rng.choice([1, 2, 3, 5, 40])}")
        if self.tests_first:
            lines += [f"for (; {test}; i += {self.step}) {{", *body, "}"]
        else:
            lines += ["do {", *body, f"}} while (i += {self.step}, {test});"]
        kept = ["s", "bits(x)", "t[0] + t[3]", "(out - ints)"]
        if rng.random() < 0.3:
            kept.append("(i - a)" if self.walks else "(i >> 1)")
        return "\n".join([*lines, f"return {' + '.join(kept)};", "}"])

    def _count(self):
        return "(int)(i - a)" if self.walks else "i" if self.is_index else "(int)(i - first)"

    def _element(self, *arrays):
        rng = self.rng
        array, offset = rng.choice(arrays), rng.choice([0, 0, 0, 1, -1, 2, 4])
        if self.walks and array == "a":
            return f"i[{offset}]"
        scale = rng.choice(["", "", "", "", " * 2", " * 3", " * -1", " * stride"])
        return f"{array}[{self._count()}{scale} + {offset}{rng.choice(['', '', '', ' + stride'])}]"

    def _integer(self, depth=1):
        rng = self.rng
        if depth and rng.random() < 0.6:
            return f"({self._integer(depth - 1)} {rng.choice('+-*^')} {self._integer(depth - 1)})"
        if rng.random() < 0.8:
            return self._element("a", "a", "b", "(ints + 256)", "(shorts + 256)", "(bytes + 256)")
        return rng.choice(["s", f"(unsigned){self._count()}", f"(unsigned){self._count()} * 77777777"])

    def _dividend(self):
        count = f"(int){self._count()}"
        return self.rng.choice([count, f"{count} * 1237", f"(int)(s >> {self.rng.randrange(25)})"])

    def _float(self):
        rng, p = self.rng, self._dividend()
        element, other = (self._element("f", "g", "(floats + 256)") for _ in range(2))
        return rng.choice([
            element, f"{element} * 0.25f - {other}", f"{element} / ({other} * {other} + 1)",
            f"({p} % width + 0.5f) / width + ({p} / width + 0.5f) / (stride + 100)",
            f"(float)((unsigned){p} % width) / (unsigned)width + ((unsigned){p} / width + 0.5f) / 37",
            f"(float)({p}) / width", f"(2.0f * ({p} % width) - width) / width",
            f"{self._element('(bytes + 256)')} / {rng.choice([255, 3, 1000, 4099, -7])}.0f",
        ])  # fmt: skip

    def _statement(self):
        rng = self.rng
        target = self._element("a", "a", "b", "(ints + 256)", "(shorts + 256)", "(bytes + 256)")
        window = rng.choice(["a", "b", "(shorts + 256)", "(bytes + 256)"])
        taps = " ^ ".join(f"{window}[{self._count()} + {n}] * {n + 2}" for n in rng.sample(range(-1, 4), 3))
        inner = rng.choice(["3", "4", f"({self._count()} & 3)", "stride"])
        return rng.choice([
            f"s = s * 3 + {self._integer(2)};", f"s += {self._integer()};",
            f"{target} = {self._integer()};", f"{target} += {self._integer()};",
            f"{self._element('f', 'g')} = {self._float()};", f"x += {self._float()};",
            f"s ^= bits({self._float()});", f"*out++ = {self._integer()};",
            f"s += {self._dividend()} / width + {self._dividend()} % {rng.choice(['width', '7'])};",
            f"for (unsigned n = {self._count()} & 7, *p = b; n--;) s += *p++ ^ {rng.choice('ns')};",
            f"s += (unsigned){self._dividend()} % width;",
            f"for (int j = {rng.choice([0, -2])}; j < width && j < 9; j++) x += (j + 0.5f) / width;",
            f"for (int j = stride - 1; j {rng.choice(['<', '<=', '!='])} stride + 2; j++) s = s * 7 + b[j];",
            f"if (stride > 0) s += {self._integer(0)}; else {target} = s;",
            f"{window}[{self._count()} + {rng.randint(0, 2)}] += {taps};", f"s += {taps};",
            f"if ({self._integer(0)} & 4) {target} = s++;",
            f"if (({self._integer(0)} & 15) == 3) {rng.choice(['break', 'return s'])};",
            f"for (int j = 0; j < {inner}; j++) t[j] += b[j * stride] + {self._integer(0)};",
        ])  # fmt: skip


def _search(rng):
    """A walk of a tree that is numbered as a heap, with a stack that starts at any height."""
    floor, last = rng.choice([0, 0, 2]), rng.randrange(3, 20)
    is_inner = f"node < {last} && (ints[node] + s) % 8"
    if rng.random() < 0.5:
        pushes = rng.choice([["2 * node + 1", "2 * node"], ["2 * node"], ["node + 1"]])
        loop = f"""stack[top++] = node;
            while (top {rng.choice([">", "!="])} {floor}) {{
                node = stack[--top];
                s = s * 5 + node;
                if ({is_inner}) {{
                    {" ".join(f"stack[top++] = {each};" for each in pushes)}
                    {rng.choice(["", "a[node] = s;"])}
                }}
            }}"""
    else:
        loop = f"""for (;;) {{
                s = s * 5 + node;
                if ({is_inner}) {{ stack[top++] = 2 * node + 1; node *= 2; continue; }}
                if (top == {floor}) break;
                node = stack[--top];
            }}"""
    return f"""__attribute__((noinline)) unsigned search(unsigned *a, int node) {{
        int stack[32], top = {floor}; unsigned s = 1;
        {loop}
        return s;
    }}"""


def random_program(seed, kernel_count=5):
    """It prints a checksum. Signed arithmetic must wrap."""
    rng = random.Random(f"loops {seed}")
    definitions, calls = [_search(rng)], ["    sum += search(ints + 1, 1 + zero);"]
    for number in range(kernel_count):
        kernel, name = Kernel(rng), f"kernel{number}"
        definitions.append(kernel.definition(name))
        calls += kernel.calls(name)
    # The loop runs once, but makes the kernels look worth unrolling.
    main = [
        "int main(void) {",
        "    fill();",
        "    do {",
        *calls,
        "    } while (zero);",
        "    report();",
        "}\n",
    ]
    return "\n".join([_PRELUDE, *definitions, *main])
