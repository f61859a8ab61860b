"""Seeded random IR prints the same under the evaluator as after legalization."""

import pytest

from tests.harness.programs import run_ir
from tests.harness.random_ir import printed_by_evaluator, printed_in, random_module
from toolchain.driver.pass_runner import Runner
from toolchain.driver.pipelines import run_passes
from toolchain.ir.module import Options
from toolchain.ir.printer import print_module
from toolchain.legalize.pipeline import CHECK, PASSES
from toolchain.target.features import Features

CONFIGURATIONS = [
    "-O0",
    "-O2",
    "-Os -mno-barrel-shift",
    "-O2 -msoft-float",
    "-O0 -mno-barrel-shift -msoft-float",
]


@pytest.mark.parametrize("seed", range(15))
def test_on_the_simulator(seed):
    module = random_module(seed, Options(), steps=20)
    run = run_ir(print_module(module), *CONFIGURATIONS[seed % len(CONFIGURATIONS)].split())
    assert (run.status, run.stderr) == (0, "")
    assert printed_in(run.stdout) == printed_by_evaluator(module)


@pytest.mark.parametrize("name", [row.name for row in PASSES if row is not CHECK])
def test_each_pass_runs_alone(name):
    for seed in range(100, 112):
        module = random_module(seed, Options("2", Features(seed % 2 == 0, seed % 3 > 0)), steps=15)
        expected = printed_by_evaluator(module)
        run_passes(module, [name], Runner(verify_each=True))
        assert printed_by_evaluator(module) == expected, seed
