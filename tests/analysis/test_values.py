"""Every value that a random program computes must lie within what the analyses claim for it."""

import itertools
import operator
import random

from tests.harness.evaluator import Machine
from tests.harness.ir_text_tests import transform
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


def holds(test, a, b):
    if test[0] == "s":
        a, b = signed(a, 3), signed(b, 3)
    return getattr(operator, test[-2:])(a, b)


def test_two_comparisons_decide_a_third_only_as_every_number_does():
    rng = random.Random(1)
    tests = ["eq", "ne", *(sign + order for sign in "su" for order in ("lt", "le", "gt", "ge"))]
    for chain in itertools.product(tests, repeat=3):
        rights = [rng.choice(["%b", "%b", "%b", f"i3 {rng.randrange(8)}"]) for _ in chain]
        steps = (
            f"b{n}:\n%c{n} = {test} i1 %a, {right}\nbranch %c{n}, b{n + 1}, out{n}\nout{n}:\nreturn i32 {n}\n"
            for n, (test, right) in enumerate(zip(chain, rights, strict=True))
        )
        text = f"function @f(i3 %a, i3 %b) -> i32 {{\n{''.join(steps)}b3:\nreturn i32 3\n}}"
        module = transform(text, ["conditions"])
        if sum(inst.op.shape == "int-compare" for inst in module.functions[0].instructions()) == 3:
            continue
        machine = Machine(module)
        for a, b in itertools.product(range(8), repeat=2):
            numbers = [b if right == "%b" else int(right[3:]) for right in rights]
            truths = [holds(test, a, number) for test, number in zip(chain, numbers, strict=True)]
            assert machine.run("f", a, b) == [*truths, False].index(False), (text, a, b)
