"""A profile names the functions and the lines of the source, whatever the compiler has made of them."""

import re
import subprocess

import pytest

from tests.harness.commands import require
from tests.harness.programs import build
from toolchain.sim.report.callgrind import callgrind
from toolchain.sim.report.profile_text import summary
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings

INLINED = """\
volatile int sink;
static void light(void) { for (int i = 0; i < 100; i++) sink = sink + 1; }
static void heavy(void) { for (int i = 0; i < 900; i++) sink = sink + 1; }
static void both(void) { light(); heavy(); }
int main(void) { both(); }
"""
LIBRARY = """\
#include <stdlib.h>
volatile double x = 1.1;
int numbers[40];
__attribute__((noinline)) double tail(double a) {
    return a / x;
}
static int order(const void *a, const void *b) {
    x = x * x / x;
    return *(int *)a - *(int *)b;
}
int main(void) {
    for (int i = 0; i < 40; i++) numbers[i] = i * 7 % 40, x = tail(x);
    qsort(numbers, 40, sizeof(int), order);
}
"""


def profiled(source, *flags):
    return simulate(build({"a.c": source}, "-g", *flags), Settings(profile=True))


def functions(outcome):
    """Each one's own cycles, and those with its callees."""
    table = summary(outcome.profile).split("\n\n")[0].splitlines()[1:]
    return {row.split()[-1]: (int(row.split()[0]), int(row.split()[-2])) for row in table}


@pytest.fixture(scope="module")
def inlined():
    return profiled(INLINED, "-O2", "-flto")


def test_inlined_functions_have_rows(inlined):
    rows = functions(inlined)
    assert {inlined.profile.places.name(target) for _, target in inlined.profile.calls}.isdisjoint(
        ("light", "heavy")
    )
    assert rows["heavy"][0] > 0.8 * inlined.cycles and rows["light"][0] > 0.05 * inlined.cycles
    assert rows["both"][1] == rows["both"][0] + rows["heavy"][1] + rows["light"][1]
    assert sum(own for own, _ in rows.values()) == inlined.cycles


def test_callgrind_s_reader_sees_inlined_calls(inlined, tmp_path):
    (tmp_path / "out").write_text(callgrind(inlined.profile, "a"))
    for column, inclusive in enumerate(("no", "yes")):
        command = [require("callgrind_annotate"), f"--inclusive={inclusive}", "--threshold=100", "out"]
        shown = subprocess.check_output(command, cwd=tmp_path, text=True)
        for name in ("light", "heavy", "main")[: 2 + column]:
            cycles = re.search(rf"(?m)^ *([\d,]+) .*a\.c:{name}$", shown)[1]
            assert int(cycles.replace(",", "")) == functions(inlined)[name][column]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_every_cycle_of_a_library_is_on_one_line(level):
    outcome = profiled(LIBRARY, level)
    rows = re.findall(r"(?m)^ *(\d+) .* a\.c:(\d+)(?:  \(\d+ in (.*)\))?$", summary(outcome.profile))
    called = {int(line): set(names.split(", ")) for _, line, names in rows if names}
    assert called == {5: {"__divdf3"}, 8: {"__divdf3", "__muldf3"}, 13: {"qsort"}}
    assert 0.99 * outcome.cycles < sum(int(cycles) for cycles, _, _ in rows) <= outcome.cycles
