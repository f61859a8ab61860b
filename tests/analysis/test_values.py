"""Every value that a random program computes must lie within what the analyses claim for it."""

from tests.harness.evaluator import Machine
from tests.opt.random_programs import random_program
from toolchain.analysis.bits import possible_bits, sign_bits
from toolchain.analysis.flow import flow_of
from toolchain.analysis.ranges import Ranges
from toolchain.driver.pipelines import run_passes
from toolchain.ir.module import Options
from toolchain.ir.types import IntType
from toolchain.support.integers import signed


class CheckingMachine(Machine):
    def __init__(self, module):
        super().__init__(module)
        self.claims = {}
        for function in module.functions:
            ranges = Ranges(flow_of(function))
            for inst in function.instructions():
                known = ranges.facts.at(inst.block)
                self.claims[inst] = [
                    (possible_bits(arg), sign_bits(arg), ranges.of(arg, known))
                    if isinstance(arg.type, IntType)
                    else None
                    for arg in inst.args
                ]

    def _execute(self, inst, operands, frame):
        for arg, bits, claim in zip(inst.args, operands, self.claims[inst], strict=True):
            if claim:
                possible, equal_top_bits, (low, high) = claim
                number = signed(bits, arg.type.bits)
                assert bits & ~possible == 0
                assert number >> arg.type.bits - equal_top_bits in (0, -1)
                assert low <= number <= high
        return super()._execute(inst, operands, frame)


def test_bits_and_ranges_hold_at_run_time():
    for seed in range(60):
        module = random_program(seed, Options("2"))
        run_passes(module, ["promote", "simplify", "cfg", *["rotate", "simplify"] * (seed % 2)])
        CheckingMachine(module).run("main")
