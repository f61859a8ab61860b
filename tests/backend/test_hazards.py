"""Code that would hang or end a run on simtrax without the backend's waits. Ours faults on the same traps."""

import pytest

from tests.harness.backend import OPTIONS, image, main, printed, show
from tests.harness.simtrax import GENERATIONS, run_simtrax


def word(address):
    return f"gptr {address}"


MANY_LOADS = main(
    *(f"%v{n} = load i32 {word(1 + 3 * (n % 2))}" for n in range(40)),
    *(f"%q{n} = sdiv i32 {4 * n}, %v{n}" for n in range(40)),
    *(show(f"%q{n}") for n in range(40)),
)
STORE_AFTER_LOAD = main(f"%old = load i32 {word(16)}", f"store {word(16)}, i32 9", show("%old"))
ABANDONED_LOAD = main(
    *(f"%width = load i32 {word(1)}", f"%old = load i32 {word(16)}", "%c = eq i1 %width, i32 0"),
    *("branch %c, used, unused", "used:", show("%old"), "jump unused", "unused:"),
    *(f"store {word(16)}, i32 9", show("%width")),
)
GLOBAL_REGISTERS = main(
    *("jump loop", "loop:", "%g = phi i32 entry: 0, loop: %next", "%old = intrinsic i32 atominc(%g)"),
    *("%three = intrinsic i32 atominc(3)", "%next = add i32 %g, 1", "%again = slt i1 %next, i32 8"),
    *(show("%old"), "branch %again, loop, done", "done:", "%all = intrinsic i32 globalrrd(3)", show("%all")),
)
CASES = {
    "many loads": (MANY_LOADS, list(range(40))),
    "store after load": (STORE_AFTER_LOAD, [1]),
    "abandoned load": (ABANDONED_LOAD, [4]),
    "global registers": (GLOBAL_REGISTERS, [0, 0, 0, 3, 0, 0, 0, 0, 9]),
}


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("case", CASES)
def test_on_our_simulator(case, options):
    text, expected = CASES[case]
    assert printed(text, options, width=4, height=4) == expected


@pytest.mark.parametrize("generation", GENERATIONS)
@pytest.mark.parametrize("dram", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_on_simtrax(case, dram, generation):
    text, expected = CASES[case]
    assert run_simtrax(generation, image(text), dram=dram).values == expected
