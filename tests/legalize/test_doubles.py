"""Doubles that are really floats are narrowed with every bit kept, and the warning names just those left."""

import math
import random
import re

import pytest

from tests.harness.commands import trax
from tests.harness.evaluator import Machine
from tests.harness.ir_text_tests import read
from tests.harness.programs import run_c
from toolchain.evaluate.arithmetic import decode, encode
from toolchain.ir.verifier import verify
from toolchain.legalize.single_precision import narrow

CONSTANTS = (
    "0.0",
    "-0.0",
    "0.5",
    "1.0",
    "-3.0",
    "0.1",
    "255.0",
    "1e-60",
    "-1e-60",
    "1e60",
    "16777217.0",
    "inf",
)
FLOATS = (0.0, -0.0, 0.1, -1.5, 0.5, 3e38, 1e-40, -1e-40, 16777216.0, math.inf, math.nan)
INTEGERS = (0, 1, 255, 2**24 + 1, 2**31, 2**32 - 1)
BINARY = ("fadd", "fsub", "fmul", "fdiv", "fmin", "fmax", "fminnum", "fmaxnum")


def random_function(rng):
    lines = ["%x = fpext f64 %a", "%y = fpext f64 %b", "%byte = and i32 %n, 255"]
    lines += ["%small = sitofp f64 %byte", "%large = sitofp f64 %n", "%natural = uitofp f64 %n"]
    names = ["%x", "%y", "%small", "%large", "%natural"]

    def operand():
        return f"f64 {rng.choice(CONSTANTS)}" if rng.random() < 0.3 else rng.choice(names[:2] + names[-4:])

    for number in range(rng.randint(1, 4)):
        test = rng.choice(("flt", "fle", "fgt", "fge", "feq", "fne"))
        lines.append(f"%c{number} = {test} i1 {operand()}, {operand()}")
        choices = [f"{op} f64 {operand()}, {operand()}" for op in BINARY]
        choices += [f"{op} f64 {operand()}" for op in ("fneg", "fabs", "fsqrt")]
        choices += [f"select f64 %c{number}, {operand()}, {operand()}", f"copysign f64 {operand()}, %small"]
        lines.append(f"%v{number} = {rng.choice(choices)}")
        names.append(f"%v{number}")
    lines += [f"%rounded = fptrunc f32 {names[-1]}", f"return %rounded, {names[-1]}, %c{number}"]
    return "function @f(f32 %a, f32 %b, i32 %n) -> (f32, f64, i1) {\nentry:\n" + "\n".join(lines) + "\n}"


def results(machine, args):
    single, double, truth = machine.run("f", *args)
    return repr(decode(single, 32)), repr(decode(double, 64)), truth


@pytest.mark.parametrize("seed", range(4))
def test_narrowing_keeps_every_bit(seed):
    rng = random.Random(seed)
    for _ in range(100):
        text = random_function(rng)
        narrowed = read(text)
        narrow(narrowed.symbols["f"])
        verify(narrowed)
        before, after = Machine(read(text)), Machine(narrowed)
        for _ in range(12):
            args = encode(rng.choice(FLOATS), 32), encode(rng.choice(FLOATS), 32), rng.choice(INTEGERS)
            assert results(after, args) == results(before, args), (text, args)


def compiled(folder, body, *flags):
    """Whether it calls anything on doubles, and the messages."""
    head = "#include <math.h>\n#define TENTH 0.1\n"
    head += "float f(float x, float y, float z, int n, unsigned char c, float *p, double *d) {\n"
    (folder / "f.c").write_text(f"{head}{body}\n}}\n")
    done = trax("cc", "-O2", "-Wdouble-promotion", *flags, "-S", "f.c", "-o", "-", cwd=folder).check()
    return bool(re.search(r"__[a-z]*df|\b(sin|floor|fmod)\b", done.stdout)), done.stderr


@pytest.mark.parametrize(
    "body",
    [
        "return fmin(fmin(x, y), z);",
        "return fmax(0, fmin(1, x)) < y;",
        "return fmin(fmax(x * 0.5, 0.0), 0.9);",
        "return sqrt(fabs(floor(fmax(x, y))));",
        "return -sqrt(x) ;",
        "return fabs(x / 3.0);",
        "return copysign(fmod(x, 2.0), y);",
        "return (int)fmin(ceil(x), 255);",
        "return (n ? fabs(x) : 1.0) / fmax(y, z);",
        "return n ? x * 0.5 : 0.1;",
        "double least = x; while (n--) least = fmin(least, p[n]); return least;",
        "return c / 255.0;",
        "return (c + 0.5) / 256 * x;",
        "for (int i = 0; i < 1000; i++) p[i] = i / 1000.0; return 0;",
        "return n < 0.5 || x == 0.1 || y > TENTH;",
        "x *= 2.0; return x;",
    ],
)
def test_no_call_and_no_warning(tmp_path, body):
    assert compiled(tmp_path, body) == (False, "")


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("return n / @255.0;", "write '255.0f'"),
        ("return x * @1.6;", "write '1.6f'"),
        ("return x * @0.5 + y * z;", "write '0.5f'"),
        ("x += @0.1; return x;", "write '0.1f'"),
        ("return x * @TENTH;", "write '0.1f'"),
        ("return x * @M_PI;", "in software ["),
        ("return (int)(n * @0.7);", "write '0.7f'"),
        ("return n * @0.7 < c;", "write '0.7f'"),
        ("return @sin(x);", "use 'sinf'"),
        ("return @sqrt(n);", "use 'sqrtf'"),
        ("return x + @*d;", "in software ["),
        ("float k = 0; k = 0.1\n@* x; return k;", "write '0.1f'"),
        ("*d = x * @0.1; return 0;", "write '0.1f'"),
    ],
)
def test_a_call_that_was_not_asked_for_is_named(tmp_path, body, advice):
    *lines, start = body.partition("@")[0].split("\n")
    has_call, messages = compiled(tmp_path, body.replace("@", ""))
    (warning,) = re.findall(".*warning.*", messages)
    assert has_call and warning.startswith(f"f.c:{4 + len(lines)}:{len(start) + 1}:") and advice in warning


@pytest.mark.parametrize(
    "body",
    ["*d = n / 255.0;", "*d = -sin(n * 0.1) + 1;", "*d = *d * 0.5 + n;", "*p = (double)n / 255.0;", "*d = x;",
     "*d = c ? n * 0.1 : 0;", '_Pragma("GCC diagnostic ignored \\"-Wdouble-promotion\\"") *p = x * 0.1;'],
)  # fmt: skip
def test_a_double_that_was_asked_for_is_not_named(tmp_path, body):
    assert compiled(tmp_path, body + " return 0;") == (True, "")


@pytest.mark.parametrize("flag", ["-O0", "-flto", "-g", "--emit-ir"])
def test_the_warning_comes_at_any_stage(tmp_path, flag):
    assert "write '0.1f'" in compiled(tmp_path, "return x * 0.1;", flag)[1]


def test_the_warning_can_be_an_error(tmp_path):
    (tmp_path / "f.c").write_text("float f(int n) { return n / 255.0; }")
    assert "-Werror=double-promotion" in trax("cc", "-Wall", "-Werror", "-c", "f.c", cwd=tmp_path).refusal()
    assert not (tmp_path / "f.o").exists()


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_tie_between_zeros_goes_to_the_second_operand_as_in_the_library(level):
    source = """#include <math.h>
    volatile float minus = -0.0f; float (*volatile least)(float, float) = fminf;
    float fixed = fminf(0, -0.0f);
    int main(void) { return !signbit(fminf(0, minus)) + !signbit(least(0, minus)) + !signbit(fixed); }"""
    assert run_c(source, level).status == 0
