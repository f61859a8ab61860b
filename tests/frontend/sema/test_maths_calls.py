"""A maths call has one value: the library's, at every level, in C and C++, and in a static initialiser."""

import pytest

from tests.harness.clang import CLANGS
from tests.harness.commands import require
from tests.harness.programs import build, run_c, run_image
from toolchain.frontend.sema.library import known_functions

ARGUMENTS = {"f": ("0.3f", "1.7f", "2.0f"), "d": ("0.3", "1.7", "2.0"), "i": ("3", "3", "3")}
MATHS = {
    name: known.letters[1:]
    for name, known in known_functions().items()
    if known.header == "math.h" and set(known.letters[1:]) <= set(ARGUMENTS)
}
CALLS = [
    (name, [(letter, ARGUMENTS[letter][place]) for place, letter in enumerate(letters)])
    for name, letters in MATHS.items()
]


def program(storage, prefix=""):
    """It prints each call whose value, of constants, is not that of a call through a pointer."""
    values, checks = [], []
    for number, (name, arguments) in enumerate(CALLS):
        given = ", ".join(text for _, text in arguments)
        types = ", ".join({"f": "float", "d": "double", "i": "int"}[letter] for letter, _ in arguments)
        values.append(f"{prefix}{name}({given})")
        pointer = f"typedef __typeof__({name}({given})) T; T (*volatile call)({types}) = {name};"
        checks.append(f'{{ {pointer} compare(values[{number}], call({given}), "{name}({given})"); }}')
    return f"""#include <math.h>
        #include <stdio.h>
        __attribute__((noinline)) static void compare(double a, double b, const char *call) {{
            if (a != b && (a == a || b == b)) puts(call);
        }}
        int main(void) {{ {storage} double values[] = {{{", ".join(values)}}}; {"".join(checks)} }}"""


def printed(name, source, *flags):
    run = run_image(build({name: source}, "-Wl,--local-size=1048576", *flags))
    assert run.status == 0, run.stderr
    return run.stdout


@pytest.mark.parametrize(("storage", "level"), [("static const", "-O0"), ("", "-O2")])
def test_every_function_in_c(storage, level):
    assert printed("a.c", program(storage), level) == ""


@pytest.mark.parametrize(("clang", "prefix"), [*zip(CLANGS, ("", "__builtin_"), strict=True)])
def test_every_function_in_cxx(clang, prefix, monkeypatch):
    monkeypatch.setenv("TRAX_CLANG", require(clang))
    assert printed("a.cc", program("", prefix), "-O2") == ""


def test_clang_turns_no_function_into_another(tmp_path):
    require("clang")
    source = """#include <cmath>
        #include <cstdio>
        volatile float x = 0.3f;
        float (*volatile power)(float, float) = powf;
        int main() { printf("@powf %d %d", powf(2, x) == power(2, x), powf(x, -1) == power(x, -1)); }"""
    assert printed("a.cc", source, "-O2") == "@powf 1 1"


INITIALISERS = r"""
#include <math.h>
#include <stdio.h>
typedef float pair __attribute__((vector_size(8)));
static const double pi = 4 * atan(1), tau = 2 * pi, nothing = ceil(-0.5);
struct { char tag; int steps; const char *name; } s = {'a', (int)(exp2(3) + 0.5), "s"};
int table[4] = {[0 ... 3] = lround(6.5), [2] = 1}, *literal = (int[]){cos(0) > 0 && !floor(0.5) ? 5 : 6};
pair both = {floorf(2.5f), 1};
double early;
__attribute__((constructor(101))) static void first(void) { early = tau; }
int main(void) {
    printf("%a %a %a %c%d%s ", pi, early, nothing, s.tag, s.steps, s.name);
    printf("%d %d %d %d %g %g", table[0], table[2], table[3], *literal, both[0], both[1]);
}
"""


@pytest.mark.parametrize("flags", ["-O0", "-O2", "-O2 -flto"])
def test_calls_anywhere_in_an_initialiser(flags):
    """As under gcc 12."""
    expected = "0x1.921fb54442d18p+1 0x1.921fb54442d18p+2 -0x0p+0 a8s 7 1 7 5 2 1"
    assert run_c(INITIALISERS, *flags.split()).stdout == expected


def test_an_unused_constant_costs_nothing():
    plain = "#include <math.h>\nint main(void) {}"
    unused = f"{plain} static const double pi = 4 * atan(1);"
    assert run_c(unused, "-O2").instructions == run_c(plain, "-O2").instructions


@pytest.mark.parametrize("name", ["a.c", "a.cc"])
def test_a_file_that_reads_errno_keeps_its_calls(name):
    if name == "a.cc":
        require("clang")
    files = {
        name: """#include <errno.h>
            #include <math.h>
            volatile float x = -1;
            int main(void) { errno = 0; logf(x); int first = errno; sqrtf(x); return first + errno; }""",
        "maths.c": """#include <errno.h>
            float logf(float x) { errno = 1; return x; }
            float sqrtf(float x) { errno = 2; return x; }""",
    }
    assert run_image(build(files, "-O2", "-w")).status == 3


def test_a_call_for_its_effect_sets_errno_for_another_file():
    files = {
        "probe.c": "#include <math.h>\nvoid probe(float x) { (void)logf(x); }",
        "main.c": "#include <errno.h>\nvoid probe(float); int main(void) { probe(-1); return !errno; }",
    }
    assert run_image(build(files, "-O2", "-flto")).status == 0
