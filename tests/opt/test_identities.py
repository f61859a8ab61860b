"""Dense random expressions, on few values and few constants so that the rules find their patterns."""

import random

import pytest

from tests.harness.evaluator import Machine
from tests.harness.ir_text_tests import read, transform
from toolchain.evaluate.arithmetic import encode

PASSES = ["simplify", "gvn", "conditions", "divide", "reassociate", "unmask", "simplify"]
NUMBERS = (0, 1, -1, 2, 3, 7, 8, 127, 128, 255, 256, 0xFF00, -256, -65281, 65535, 2**31 - 1, -(2**31))
FLOATS = ("0.0", "-0.0", "1.0", "-1.0", "2.0", "0.1", "0.5", "1e-40", "3e38", "inf", "nan")
TESTS = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_TESTS = ("flt", "fle", "fgt", "fge", "feq", "fne")


class Expression:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.lines = []

    def emit(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def recent(self, values):
        return values[max(len(values) - 1 - int(self.rng.expovariate(0.7)), 0)]

    def function(self, type_, step):
        values = ["%a", "%b"]
        for _ in range(self.rng.randrange(2, 9)):
            values.append(step(self, values))
        head = f"options O2\nfunction @f({type_} %a, {type_} %b) -> {type_} {{\nentry:"
        return "\n".join([head, *self.lines, f"return {values[-1]}", "}"])

    def integer(self, values):
        rng, x = self.rng, self.recent(values)
        y, z = (rng.choice((self.recent(values), f"i32 {rng.choice(NUMBERS)}")) for _ in range(2))
        match rng.randrange(10):
            case 0 | 1 | 2:
                return self.emit(
                    f"{rng.choice(('shl', 'lshr', 'ashr'))} i32 {x}, {rng.choice((1, 8, 8, 24, 31))}"
                )
            case 3:
                narrow = self.emit(f"trunc {rng.choice(('i1', 'i8', 'i16'))} {x}")
                return self.emit(f"{rng.choice(('zext', 'sext'))} i32 {narrow}")
            case 6 if rng.random() < 0.5:
                narrow = self.emit(
                    f"add i8 {self.emit(f'trunc i8 {x}')}, {rng.choice((-128, -97, -1, 2, 127))}"
                )
                test = self.emit(f"{rng.choice(TESTS)} i1 {narrow}, i8 {rng.choice((1, 2, 26, 127, -2))}")
                return self.emit(f"zext i32 {test}")
            case 4:
                test = self.emit(f"{rng.choice(TESTS)} i1 {x}, {y}")
                return self.emit(rng.choice((f"zext i32 {test}", f"select i32 {test}, {z}, {x}")))
            case 5:
                divisor = rng.choice((2, 3, 7, 8, 10, 256, -4, -(2**31)))
                return self.emit(f"{rng.choice(('sdiv', 'udiv', 'srem', 'urem'))} i32 {x}, {divisor}")
        op = rng.choice(("add", "sub", "mul", "and", "and", "or", "or", "xor"))
        return self.emit(f"{op} i32 {', '.join(rng.sample([x, y], 2))}")

    def float(self, values):
        rng, x = self.rng, self.recent(values)
        y, z = (rng.choice((self.recent(values), f"f32 {rng.choice(FLOATS)}")) for _ in range(2))
        match rng.randrange(8):
            case 0:
                return self.emit(f"{rng.choice(('fneg', 'fneg', 'fabs', 'fsqrt'))} f32 {x}")
            case 1 | 2 | 3:
                test = self.emit(f"{rng.choice(FLOAT_TESTS)} i1 {x}, {y}")
                arms = rng.choice(([x, y], [x, z], [y, z], [x, self.emit(f"fneg f32 {x}")], None)) or [
                    rng.choice((each, self.emit(f"{op} f32 {z}, {each}"), self.emit(f"{op} f32 {each}, {z}")))
                    for op in [rng.choice(("fmin", "fmax"))]
                    for each in (x, y)
                ]
                return self.emit(f"select f32 {test}, {', '.join(rng.sample(arms, 2))}")
        op = rng.choice(("fadd", "fsub", "fmul", "fdiv", "fmin", "fmax"))
        return self.emit(f"{op} f32 {', '.join(rng.sample([x, y], 2))}")


def without_payload(bits):
    return "nan" if bits & 0x7FFFFFFF > 0x7F800000 else bits


KINDS = {
    "i32": (Expression.integer, [number % 2**32 for number in (*NUMBERS, 0x12345678, -0x789ABCD)], int),
    "f32": (Expression.float, [encode(float(text), 32) for text in FLOATS], without_payload),
}


@pytest.mark.parametrize("type_", KINDS)
def test_rewriting_keeps_every_bit(type_, seeds=range(400)):
    step, inputs, observe = KINDS[type_]
    for seed in seeds:
        text = Expression(seed).function(type_, step)
        before, after = Machine(read(text)), Machine(transform(text, PASSES))
        for args in zip(inputs * 2, random.Random(seed).choices(inputs, k=2 * len(inputs)), strict=True):
            assert observe(after.run("f", *args)) == observe(before.run("f", *args)), (text, args)
