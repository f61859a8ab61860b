"""Random pure functions give the same results as instructions, on the stock machine and on the host."""

import random
import shutil

import pytest

from tests.harness.engines import agreed, compile_eagerly, needs_cc
from tests.harness.host import run_on_host
from tests.harness.machine_files import PRELUDE, built, mnemonics, random_program, write_machine
from toolchain.sim.run import simulate
from toolchain.sim.settings import Settings


def check_seed(seed, folder):
    source, names, program = random_program(random.Random(seed), 3)
    march = write_machine(folder, source, *names)
    expected = simulate(built(folder, program, "machine.c", "-O1", "-w")).stdout
    if shutil.which("gcc"):
        assert run_on_host("gcc", program + source.removeprefix(PRELUDE)).encode() == expected
    for flags in (["-O0"], ["-O2"], ["-O2", "-mnum-regs=36"]):
        image = built(folder, program, march, "-w", "--verify-each", *flags)
        assert {name.upper() for name in names} <= set(mnemonics(image))
        outcome = simulate(image, Settings(cycles=flags == ["-O2"]))
        assert (outcome.fault, outcome.stdout) == (None, expected), flags
    return image


@pytest.mark.parametrize("seed", range(2))
def test_the_results_are_the_stock_machine_s(seed, tmp_path):
    check_seed(seed, tmp_path)


@needs_cc
def test_native_code_agrees(tmp_path, monkeypatch):
    source, names, program = random_program(random.Random(2), 3)
    image = built(tmp_path, program, write_machine(tmp_path, source, *names), "-O2", "-w")
    pieces = compile_eagerly(monkeypatch)
    assert agreed(image)["status"] == agreed(image, cycles=True)["status"] == 0
    assert any("subroutine_" in piece.text() for piece in pieces)
