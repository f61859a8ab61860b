"""Random programs must behave alike before and after the optimiser, by the independent evaluator."""

import random

import pytest

from tests.harness.evaluator import Machine
from tests.harness.random_ir import random_module
from tests.opt.random_programs import random_program
from toolchain.driver.pass_runner import Runner
from toolchain.driver.pipelines import optimise, run_passes
from toolchain.ir.module import Options
from toolchain.ir.printer import print_module
from toolchain.ir.reader import read_module
from toolchain.ir.verifier import verify
from toolchain.opt.passes import PASSES

EXACT_PASSES = [name for name in PASSES if name != "fast-math"]


def behaviour(module):
    machine = Machine(module)
    result = machine.run("main")
    printed = [event for event in machine.events if event[0] == "printi"]
    return result, printed, machine.main_memory, "array0" in module.symbols and machine.contents("array0")


@pytest.mark.parametrize("level", "123s")
@pytest.mark.parametrize("generate", [random_program, random_module])
def test_each_level_keeps_the_behaviour(generate, level):
    for seed in range(ord(level) * 100, ord(level) * 100 + 25):
        module = generate(seed, Options(level), 10)
        expected = behaviour(module)
        optimise(module)
        verify(module)
        assert behaviour(module) == expected, seed


def test_passes_in_any_order_keep_the_behaviour():
    for seed in range(50):
        module = random_program(seed, Options("2"), 8)
        expected = behaviour(module)
        names = ["promote", "footprints", *random.Random(seed).choices(EXACT_PASSES, k=20)]
        run_passes(module, names, Runner(verify_each=seed % 5 == 0))
        verify(module)
        assert behaviour(module) == expected, (seed, names)


def test_the_result_depends_on_the_text_alone():
    for seed in range(10):
        module = random_program(seed, Options("2"))
        reread = read_module(print_module(module), "random.tir")
        optimise(module)
        optimise(reread)
        assert print_module(module) == print_module(reread), seed
