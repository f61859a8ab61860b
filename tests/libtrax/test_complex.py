"""`complex.h`, `tgmath.h` and the runtime's products and quotients, against gcc and glibc."""

import math
import struct

import pytest

from tests.harness.commands import require
from tests.harness.host import run_on_host
from tests.harness.programs import build, run_image

FUNCTIONS = "fabs carg conj cproj sqrt exp log cos sin tan cosh sinh tanh acos asin atan acosh asinh atanh"
PROGRAM = r"""
#include <stdio.h>
#include <tgmath.h>
typedef REAL complex number;
static volatile REAL parts[] = {PARTS};
enum { COUNT = sizeof parts / sizeof *parts };

static number nth(int n) { return __builtin_complex(parts[n / COUNT], parts[n % COUNT]); }
static void show(const char *what, int n, number z)
{
    union { double part[2]; unsigned word[4]; } u = {{creal(z), cimag(z)}};
    printf("%s:%d %x %x %x %x\n", what, n, u.word[0], u.word[1], u.word[2], u.word[3]);
}
#define SHOW(value) show(#value, n, value);
int main(void)
{
    for (int n = 0; n < COUNT * COUNT; n++) {
        number z = nth(n), w = nth((7 * n + 3) % (COUNT * COUNT));
        STATEMENTS
    }
}"""


def results(output):
    rows = (line.split() for line in output.splitlines())
    return {
        name: struct.unpack("<2d", struct.pack("<4I", *(int(each, 16) for each in words)))
        for name, *words in rows
    }


def differences(real, parts, values, tolerance):
    statements = "".join(f"SHOW({each})" for each in values)
    source = PROGRAM.replace("REAL", real).replace("PARTS", parts).replace("STATEMENTS", statements)
    # For 32 bits, libgcc would divide in the x87's extra precision.
    wanted = results(run_on_host("gcc", source, "-m64", "-Wl,--no-as-needed", "-lm"))
    got = results(run_image(build({"a.c": source}, "-O1", verify=False)).stdout)
    assert got.keys() == wanted.keys()

    def is_close(a, b, has_nan):
        """The standard leaves open some signs beside a NaN."""
        if has_nan:
            a, b = abs(a), abs(b)
        same_sign = math.copysign(1, a) == math.copysign(1, b)
        return (math.isnan(a) and math.isnan(b)) or (same_sign and math.isclose(a, b, rel_tol=tolerance))

    return [
        (name, got[name], pair)
        for name, pair in wanted.items()
        if not all(is_close(a, b, any(map(math.isnan, pair))) for a, b in zip(got[name], pair, strict=True))
    ]


@pytest.mark.parametrize(("real", "large"), [("float", "1e37"), ("double", "1e307")])
def test_products_and_quotients_have_gccs_bits(real, large):
    parts = f"0, -0.0, 0.3, -7, {large}, 1 / {large}, -INFINITY, NAN"
    assert differences(real, parts, ["z*w", "z/w"], 0) == []


@pytest.mark.parametrize(
    ("real", "parts", "tolerance"),
    [("float", "0, -0.0, 1, -0.3, 2.5, 1e-9, -30, 1e20, INFINITY, NAN", 1e-6), ("double", "0.4, -3", 2e-15)],
)
def test_functions(real, parts, tolerance):
    assert differences(real, parts, [f"{name}(z)" for name in FUNCTIONS.split()], tolerance) == []


def test_powers():
    assert differences("float", "0.5, -1.25, 2", ["pow(z,w)"], 2e-5) == []


def test_c_and_cxx_pass_complex_numbers_alike():
    require("clang")
    head = "_Complex TYPE NAME(int n, _Complex TYPE a, _Complex TYPE b)"
    heads = [head.replace("TYPE", each).replace("NAME", f"of_{each}") for each in ("char", "float", "double")]
    checks = " && ".join(f"of_{each}(2, 1 + 2i, 3 - 1i) == 7 + 5i" for each in ("char", "float", "double"))
    files = {
        "a.cc": "".join(f'extern "C" {each} {{ return a * b + (__typeof__(a))n; }}\n' for each in heads),
        "b.c": "".join(f"{each};\n" for each in heads) + f"int main(void) {{ return {checks}; }}",
    }
    assert run_image(build(files, "-O1")).status == 1
