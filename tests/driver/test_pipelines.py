"""What each level and flag of the optimiser does to C, and that its work grows in step with its input."""

import re
import sys

import pytest

from tests.bench.long_source import long_source
from tests.harness.commands import trax
from tests.harness.programs import build, run_image

VECTORS = """
typedef struct { float x, y, z; } vec3;
vec3 add(vec3 a, vec3 b);
vec3 scale(vec3 a, float s);
float dot(vec3 a, vec3 b);
"""
FILES = {
    "vec.h": VECTORS,
    "vec.c": """
        #include "vec.h"
        vec3 add(vec3 a, vec3 b) { return (vec3){ a.x + b.x, a.y + b.y, a.z + b.z }; }
        vec3 scale(vec3 a, float s) { return (vec3){ a.x * s, a.y * s, a.z * s }; }
        float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }""",
    "main.c": """
        #include "vec.h"
        volatile int rows = 5;
        static int weigh(int x) { int sum = 0; for (int k = 1; k <= 12; k++) sum += x * k >> 2; return sum; }
        int main(void) {
            vec3 at = { 0, 0, 0 }, step = { 1, 2, 3 };
            int total = 0;
            for (int row = 0; row < rows; row++) {
                for (int i = 0; i < 4; i++)
                    at = add(at, scale(step, i));
                total += weigh(row) + weigh(dot(at, step));
            }
            return total % 251;
        }""",
}
STATUS = sum(x * k >> 2 for row in range(5) for x in (row, 84 * (row + 1)) for k in range(1, 13)) % 251


def test_each_level_gives_the_result_and_keeps_its_promise():
    images = {
        flags: build(FILES, *flags.split()) for flags in ("-O0", "-O1", "-O2", "-O3", "-Os", "-O2 -flto")
    }
    runs = {flags: run_image(image, cycles=True) for flags, image in images.items()}
    assert {run.status for run in runs.values()} == {STATUS}
    cycles = {flags: run.cycles for flags, run in runs.items()}
    assert cycles["-O0"] > cycles["-O1"] > cycles["-O2"] >= cycles["-O3"]
    assert cycles["-O2 -flto"] < 0.7 * cycles["-O2"]
    assert len(images["-Os"].code) < 0.8 * len(images["-O2"].code)


def assembly(tmp_path, source, *flags):
    (tmp_path / "a.c").write_text(source)
    return trax("cc", "-O2", *flags, "-S", "a.c", "-o", "-", cwd=tmp_path).check()


def test_small_vector_functions_end_up_in_registers(tmp_path):
    source = FILES["vec.c"].replace('#include "vec.h"', VECTORS)
    source += "float f(float t) { vec3 v = { t, 1, 2 }; return dot(add(v, scale(v, t)), v); }"
    body = assembly(tmp_path, source).stdout.partition("\nf:")[2]
    assert "FPMUL" in body and not re.search(r"\b(LWI?|SWI?|brlid)\b", body)


def test_only_fast_math_shares_a_reciprocal(tmp_path):
    source = "void f(float *v, float n) { float r = __builtin_sqrtf(n); v[0] /= r; v[1] /= r; v[2] /= 3; }"
    strict, fast = (assembly(tmp_path, source, *flags).stdout for flags in ([], ["-ffast-math"]))
    assert (strict.count("FPDIV"), strict.count("FPINVSQRT")) == (3, 0)
    assert (fast.count("FPDIV"), fast.count("FPINVSQRT")) == (0, 1)


def test_passes_can_be_watched(tmp_path):
    source = "int f(int x) { int y = x; return y; }"
    report = assembly(tmp_path, source, "--print-after=promote", "-ftime-report").stderr
    assert re.findall(r"^; after (.*)", report, re.MULTILINE) == ["promote"]
    assert "return %0" in report and "alloca " not in report
    assert re.search(r"^simplify +\d+\.\d+ +\d+\.\d%$", report, re.MULTILINE)


def repeated(head, part, tail):
    return lambda count: head + "".join(part.replace("N", str(n)) for n in range(count)) + tail


LONG_FUNCTIONS = {
    "statements": lambda count: long_source("one", count),
    "sum": repeated("float f(float *p) { return 1", " + p[N]", "; }"),
    "else-ifs": repeated("int g(int); int f(int x) {", "if (x == N) x = g(N); else ", "x = 1; return x; }"),
    "switch": repeated(
        "int f(int x, int y) { switch (x) {", "case N: y = y * N + 1; break;", "} return y; }"
    ),
    "structs": repeated(
        VECTORS + "static vec3 mix(vec3 a, vec3 b) { a.x += b.y; return a; } vec3 f(vec3 a, vec3 *p) {",
        "a = mix(a, p[N]);",
        "return a; }",
    ),
}


@pytest.mark.parametrize("shape", LONG_FUNCTIONS)
def test_work_grows_in_step_with_a_function(tmp_path, shape):
    """Work is counted in calls, which unlike seconds are the same on every run."""

    def calls(count):
        made = 0

        def note(frame, event, argument):
            nonlocal made
            made += 1

        sys.setprofile(note)
        try:
            assembly(tmp_path, LONG_FUNCTIONS[shape](count))
        finally:
            sys.setprofile(None)
        return made

    calls(20)  # which imports every pass
    assert calls(400) < 4.4 * calls(100)
