"""Seeded random programs on vectors of every lane type and count, with calls, loops and spills.

Each prints one hash. Many share a file, and g++ gives the expected hashes: gcc has no `?:` on vectors.
"""

import random
import subprocess
import tempfile
from pathlib import Path

from tests.harness.machine_code import values

# Each lane type, with the signed integer of its size.
LANES = {
    "float": "int", "int": "int", "unsigned": "int", "short": "short", "unsigned short": "short",
    "signed char": "signed char", "unsigned char": "signed char", "long long": "long long",
    "double": "long long",
}  # fmt: skip
_WEIGHTS = (8, 6, 3, 2, 1, 1, 2, 1, 1)
_COUNTS = (2, 3, 3, 4, 4, 4, 4, 4, 8, 8, 16)
_TESTS = ("<", "<=", ">", ">=", "==", "!=")

PRELUDE = """
#ifdef __TRAX__
#include <trax.h>
#define VECTOR(lane, count) __attribute__((ext_vector_type(count)))
#define SPARE(index)
#else
#include <stdio.h>
#define trax_printi(x) printf("has value %d,\\n", x)
#define VECTOR(lane, count) __attribute__((vector_size(sizeof(lane) * (count == 3 ? 4 : count))))
#define SPARE(index) , index
#endif
#define APART __attribute__((noinline))
volatile int seed = 3;
static unsigned float_bits(float x) {
    union { float f; unsigned u; } both = { x };
    return x == x ? both.u : 1;
}
"""


class _Program:
    def __init__(self, number):
        self.random = choices = random.Random(number)
        self.name = f"p{number}"
        (self.lane,) = choices.choices(list(LANES), _WEIGHTS)
        self.count = choices.choice(_COUNTS[:-1] if LANES[self.lane] == "long long" else _COUNTS)
        self.is_float = self.lane in ("float", "double")
        self.type, self.mask = f"{self.name}_v", f"{self.name}_m"
        most = 24 if self.count <= 4 and LANES[self.lane] == "int" else 4
        self.variables = [f"v{n}" for n in range(choices.choice((3, 4, most)))]

    def scalar(self):
        choice = self.random.choice
        if self.random.random() < 0.4:
            return f"({self.lane})(k * {choice((1, 3, 37))} + {choice((0, 1, 5))})"
        numbers = (0.0, -0.0, 1.0, 0.5, -2.25, 3.0) if self.is_float else (0, 1, -1, 2, 7, 1000)
        return f"({self.lane}){choice(numbers)}"

    def literal(self):
        lanes = [self.scalar() for _ in range(self.count)]
        return (
            f"({self.type}){{{', '.join(lanes[:1] * self.count if self.random.random() < 0.4 else lanes)}}}"
        )

    def test(self, names, depth):
        right = self.scalar() if self.random.random() < 0.3 else self.value(names, depth)
        return f"({self.mask})({self.value(names, depth)} {self.random.choice(_TESTS)} {right})"

    def value(self, names, depth):
        choice, v, m = self.random.choice, self.type, self.mask
        if not depth:
            return choice(names) if self.random.random() < 0.85 else self.literal()
        a, b = self.value(names, depth - 1), self.value(names, self.random.randrange(depth))
        match self.random.randrange(14):
            case 0:
                mask = self.test(names, depth - 1)
                return f"({v})(({mask} & ({m}){a}) | (~{mask} & ({m}){b}))"
            case 1:
                picks = [
                    choice((0, 1)) * self.count + self.random.randrange(self.count) for _ in range(self.count)
                ]
                if self.count == 3:
                    return (
                        f"__builtin_shufflevector({a}, {b}, {', '.join(str(n % 3) for n in picks)} SPARE(0))"
                    )
                return f"__builtin_shufflevector({a}, {b}, {', '.join(map(str, picks))})"
            case 2:
                return f"__builtin_convertvector({self.test(names, depth - 1)}, {v})"
            case 3:
                return f"(-{a})"
            case 4:
                return f"({a} {choice('+-*')} {self.scalar()})"
            case 5:
                return f"(k & {choice((1, 2))} ? {a} : {b})"
            case 6 if self.is_float:
                return f"({a} / {b})"
            case 6:
                return f"({a} {choice('/%')} (({b} & ({self.lane})63) + ({self.lane})1))"
            case 7 | 8 if not self.is_float:
                return f"({a} {choice('&|^')} {b})"
            case 9 if not self.is_float:
                return f"({a} {choice(('<<', '>>'))} {choice(('3', f'({b} & ({self.lane})7)'))})"
            case 11:
                return f"({self.test(names, depth - 1)} ? {a} : {b})"
            case 10 if not self.is_float:
                return f"__builtin_convertvector(__builtin_convertvector({a}, {self.name}_o), {v})"
        return f"({a} {choice('+-*')} {b})"

    def statement(self, depth):
        choice, name = self.random.choice, self.name
        target, value = choice(self.variables), self.value(self.variables, choice((1, 2, 2)))
        match self.random.randrange(12):
            case 0 if depth:
                return f"for (int i = 0; i < {choice(('k', '2', '5'))}; i++) {{ {self.block(depth - 1, 3)} }}"
            case 1 if depth:
                test = f"({self.test(self.variables, 0)})[{self.random.randrange(self.count)}]"
                return f"if ({test}) {{ {self.block(depth - 1, 2)} }} else {{ {self.block(0, 1)} }}"
            case 2:
                return f"{target} = {name}_{choice(('near', 'far'))}(k, {value}, {choice(self.variables)});"
            case 3:
                return f"pair = {name}_step(pair, {value}, k); {target} = pair.{choice('ab')};"
            case 4:
                index = choice((f"(k + 1) % {self.count}", self.random.randrange(self.count)))
                return f"{target}[{index}] = {choice(self.variables)}[{self.random.randrange(self.count)}];"
            case 5:
                return f"table[k & 1] = {value}; {target} = table[{choice((0, 1))}];"
        return f"{target} {choice(('=', '+=', '-='))} {value};"

    def block(self, depth, length):
        return "\n".join(self.statement(depth) for _ in range(length))

    def text(self):
        name, v, count = self.name, self.type, self.count
        other = self.random.choice(("int", "unsigned", "short", "unsigned char"))
        lane = "float_bits(x[i])" if self.is_float else "(unsigned)x[i] + (unsigned)((long long)x[i] >> 32)"
        starts = " ".join(f"{v} {each} = {self.literal()} + ({self.lane})k;" for each in self.variables)
        hashes = " ".join(f"h = {name}_hash(h, {each});" for each in (*self.variables, "pair.a"))
        step = self.random.choice(("static", "static APART"))
        linkage = self.random.choice(("extern", "__attribute__((weak))"))  # a weak one must take words
        return f"""
typedef {self.lane} {v} VECTOR({self.lane}, {count});
typedef {LANES[self.lane]} {self.mask} VECTOR({LANES[self.lane]}, {count});
typedef {other} {name}_o VECTOR({other}, {count});
typedef struct {{ {v} a; int n; {v} b; }} {name}_pair;
static APART {v} {name}_near(int k, {v} a, {v} b) {{ return {self.value(["a", "b"], 2)}; }}
{linkage} APART {v} {name}_far(int k, {v} a, {v} b) {{ return {self.value(["a", "b"], 2)}; }}
{step} {name}_pair {name}_step({name}_pair p, {v} c, int k) {{
    if (p.n++ & 1) p.a = {self.value(["p.a", "p.b", "c"], 1)}; else p.b = {self.value(["p.a", "c"], 2)};
    return p;
}}
static APART unsigned {name}_hash(unsigned h, {v} x) {{
    for (int i = 0; i < {count}; i++) h = h * 31 + {lane};
    return h;
}}
APART unsigned {name}(int k) {{
    {starts}
    {v} table[2] = {{ v0, v1 }};
    {name}_pair pair = {{ v1, k, v2 }};
    for (int trip = 0; trip < k; trip++) {{ {self.block(1, 6)} }}
    unsigned h = 0; {hashes}
    return h;
}}
"""


def source_of(numbers):
    programs = [_Program(number) for number in numbers]
    calls = " ".join(f"trax_printi({each.name}(seed));" for each in programs)
    return PRELUDE + "".join(each.text() for each in programs) + f"int main(void) {{ {calls} return 0; }}\n"


def printed_with_gcc(source):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "test.c").write_text(source)
        command = ["g++", "-w", "-Wno-psabi", "-fwrapv", "-ffp-contract=off", "test.c", "-lm"]
        subprocess.run(command, cwd=folder, check=True)
        return values(subprocess.run(["./a.out"], cwd=folder, capture_output=True, check=True).stdout)
