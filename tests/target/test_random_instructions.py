"""Random pure functions give the same results as instructions, on the stock machine and on the host."""

import random
import shutil

import pytest

from tests.harness.commands import require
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


@pytest.mark.parametrize("seed", range(2))
def test_the_results_are_the_stock_machine_s(seed, tmp_path):
    check_seed(seed, tmp_path)


def test_from_cxx(tmp_path):
    require("clang++")
    source, names, program = random_program(random.Random(3), 6)
    march = write_machine(tmp_path, source, *names)
    expected = simulate(built(tmp_path, program, march, "-w")).stdout
    in_cxx = f'extern "C" {{ {program.replace("int main(", "void work(")} }}'
    image = built(
        tmp_path, in_cxx + " int main() { work(); }", march, "-O1", "-w", "-Wno-narrowing", name="main.cc"
    )
    assert simulate(image).stdout == expected != b""


@pytest.mark.parametrize("seed", range(3))
def test_a_found_expression_keeps_every_bit(seed, tmp_path):
    rng = random.Random(seed)

    def expression(depth):
        if not depth:
            return rng.choice(["{0}", "{1}", "{2}", "{0}", "{1}", "{2}", "0.3f"])
        left, right = expression(depth - 1), expression(rng.randrange(depth))
        return rng.choice([*(f"({left} {sign} {right})" for sign in "+-*+*"), f"max({left}, {right})"])

    shape = f"{expression(2)} * {{0}} + {{1}}"
    source = f"#include <trax.h>\nfloat shape(float a, float b, float c) {{ return {shape.format(*'abc')}; }}"
    uses = [shape.format(*(f"v[{rng.randrange(4)}]" for _ in "abc")) for _ in range(4)]
    program = f"""#include <trax.h>
        volatile float in[] = {{ 0.1f, -7.3f, 1e-20f, -0.0f, 3e30f, 2.5f, 1.0f / 3 }};
        int main(void) {{
            for (int i = 0; i < 7; i++) {{
                float v[] = {{ in[i], in[(i + 1) % 7], in[(i + 3) % 7], in[(i + 4) % 7] }};
                printf("%a %a %a %a %a ", {shape.format("v[0]", "v[1]", "v[2]")}, {", ".join(uses)});
            }}
        }}"""
    image = built(
        tmp_path, program, write_machine(tmp_path, source, "shape", latency=1), "-O2", "--verify-each"
    )
    assert "SHAPE" in mnemonics(image)
    assert simulate(image).stdout == simulate(built(tmp_path, program, "-O0")).stdout


@needs_cc
def test_native_code_agrees(tmp_path, monkeypatch):
    source, names, program = random_program(random.Random(2), 3)
    image = built(tmp_path, program, write_machine(tmp_path, source, *names), "-O2", "-w")
    pieces = compile_eagerly(monkeypatch)
    assert agreed(image)["status"] == agreed(image, cycles=True)["status"] == 0
    assert any("subroutine_" in piece.text() for piece in pieces)
