"""What simtrax 2016's trax.hpp adds to 2014's."""

import pytest

from tests.harness.assembly import refusal
from tests.harness.machine_code import values
from tests.harness.programs import build, run_image
from tests.harness.simtrax import run_simtrax
from toolchain.objects.export import export_simtrax

COUNT_DOWN = """
#include <trax.h>
int main(void)
{
    int which = GetXRes() & 3; /* a load, which ATOMIC_DEC would not wait for */
    global_reg_set(which + 1, GetXRes() / GetYRes() + 39), global_reg_set(6, 0);
    trax_printi(atomicdec(which + 1)), trax_printi(global_reg_read(which + 1));
    trax_printi(atomicdec(6)), trax_printi(atomicdec(6));
}
"""

# Long enough for the simulator to translate it.
TIMED = """
#include <trax.h>
int main(void)
{
    volatile float x = 3;
    unsigned sum = 0;
    trax_printi(trax_clock());
    for (int i = 0; i < 3000; i++)
        x = 7 / x + loadf(i & 31, 1) * 0, sum += i & 1 ? trax_clock() : 0;
    trax_printi(sum), trax_printi(trax_clock());
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_global_registers_are_set_and_count_down(level):
    image = build({"test.c": COUNT_DOWN}, level)
    assert values(run_image(image).stdout) == [40, 39, 0, -1]
    assert run_simtrax("2016", image).values == [40, 39, 0, -1]


def test_the_clock_is_simtraxs_even_when_cycles_are_not_asked_for():
    image = build({"test.c": TIMED}, "-O2")
    assert values(run_image(image).stdout) == run_simtrax("2016", image).values


@pytest.mark.parametrize(
    ("call", "name"),
    [("trax_clock()", "CLOCK"), ("atomicdec(1)", "ATOMIC_DEC"), ("global_reg_set(1, 2)", "GLOBAL_STORE")],
)
def test_the_2014_export_refuses_them(call, name):
    image = build({"test.c": f"#include <trax.h>\nint main(void) {{ {call}; }}"})
    assert f"(in main) is '{name}', which simtrax 2014 cannot run" in refusal(export_simtrax, 2014, image)
