"""LLVM's intrinsics and float comparisons on edge values, against their definitions in exact arithmetic."""

import itertools
import math
import operator

import pytest

from tests.harness.evaluator import Machine
from toolchain.evaluate.arithmetic import encode
from toolchain.llvm.reader import read_llvm

ORDERS = ("eq", "ne", "lt", "le", "gt", "ge")
FLOATS = (-math.inf, -3e9, -2.5, -1e-40, -0.0, 0.0, 1e-40, 2.5, 200.75, 5e9, math.inf, math.nan)


def function_of(result, types, instruction):
    """`instruction` has `{}` for the typed parameters, which are %a, %b and %c."""
    parameters = ", ".join(f"{type_} %{name}" for type_, name in zip(types, "abc", strict=False))
    text = f"define {result} @f({parameters}) {{\n%r = {instruction.format(parameters)}\nret {result} %r\n}}"
    machine = Machine(read_llvm(text, "test.ll"))
    return lambda *args: machine.run("f", *args)


def intrinsic(name, result, *types):
    escaped = result.replace("{", "{{").replace("}", "}}")
    return function_of(result, types, f"call {escaped} @llvm.{name}({{}})")


def bounds(sign, bits):
    return (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if sign == "s" else (0, 2**bits - 1)


def rows(sign, bits, count):
    low, high = bounds(sign, bits)
    values = {low, low + 1, low // 3, max(low, -1), 0, 1, 2, bits, high // 3, high - 1, high}
    return itertools.product(sorted(values), repeat=count)


def clamp(value, low, high):
    return min(max(value, low), high)


each_width = pytest.mark.parametrize("bits", [7, 32, 64])
each_sign = pytest.mark.parametrize("sign", "su")


@each_width
@each_sign
@pytest.mark.parametrize("name", ["add", "sub", "mul"])
def test_overflow(name, sign, bits):
    run = intrinsic(f"{sign}{name}.with.overflow.i{bits}", f"{{ i{bits}, i1 }}", *[f"i{bits}"] * 2)
    for a, b in rows(sign, bits, 2):
        exact = getattr(operator, name)(a, b)
        result, overflowed = run(a % 2**bits, b % 2**bits)
        assert (result, overflowed) == (exact % 2**bits, exact != clamp(exact, *bounds(sign, bits)))


def funnel(high, low, count, bits):
    return (high << bits | low) >> count


INTEGER_MEANINGS = {
    **{
        sign + name: (sign, 2, meaning)
        for sign in "su"
        for name, meaning in {
            "min": lambda a, b, *_: min(a, b),
            "max": lambda a, b, *_: max(a, b),
            "cmp": lambda a, b, *_: (a > b) - (a < b),
            "add.sat": lambda a, b, bits, sign: clamp(a + b, *bounds(sign, bits)),
            "sub.sat": lambda a, b, bits, sign: clamp(a - b, *bounds(sign, bits)),
        }.items()
    },
    "abs": ("s", 1, lambda a, *_: abs(a)),
    "ctpop": ("u", 1, lambda a, *_: a.bit_count()),
    "ctlz": ("u", 1, lambda a, bits, _: bits - a.bit_length()),
    "cttz": ("u", 1, lambda a, bits, _: (a & -a).bit_length() - 1 if a else bits),
    "bitreverse": ("u", 1, lambda a, bits, _: int(f"{a:0{bits}b}"[::-1], 2)),
    "fshl": ("u", 3, lambda a, b, n, bits, _: funnel(a, b, bits - n % bits, bits)),
    "fshr": ("u", 3, lambda a, b, n, bits, _: funnel(a, b, n % bits, bits)),
}


@each_width
@pytest.mark.parametrize("name", INTEGER_MEANINGS)
def test_integer_intrinsic(name, bits):
    sign, count, meaning = INTEGER_MEANINGS[name]
    run = intrinsic(f"{name}.i{bits}", f"i{bits}", *[f"i{bits}"] * count)
    for row in rows(sign, bits, count):
        assert run(*(each % 2**bits for each in row)) == meaning(*row, bits, sign) % 2**bits, row


@each_width
def test_a_funnel_shift_of_one_value_rotates(bits):
    type_ = f"i{bits}"
    run = function_of(type_, [type_] * 2, f"call {type_} @llvm.fshr.{type_}({type_} %a, {{}})")
    for a, count in rows("u", bits, 2):
        assert run(a, count) == funnel(a, a, count % bits, bits) % 2**bits


@pytest.mark.parametrize("predicate", ["ord", "uno", *map("".join, itertools.product("ou", ORDERS))])
def test_float_comparison(predicate):
    run = function_of("i1", ["float"] * 2, f"fcmp {predicate} float %a, %b")
    for a, b in itertools.product(FLOATS, repeat=2):
        if math.isnan(a) or math.isnan(b):
            expected = predicate[0] == "u"
        else:
            expected = getattr(operator, predicate[1:], lambda *_: predicate == "ord")(a, b)
        assert run(encode(a, 32), encode(b, 32)) == expected, (a, b)


@pytest.mark.parametrize("choose", [min, max])
@pytest.mark.parametrize("kind", ["num", "imum", "imumnum"])
def test_float_extreme(choose, kind):
    run = intrinsic(f"{choose.__name__}{kind}.f32", "float", "float", "float")
    for row in itertools.product(FLOATS, repeat=2):
        numbers = [each for each in row if not math.isnan(each)]
        result = run(*(encode(each, 32) for each in row))
        if len(numbers) < (2 if kind == "imum" else 1):
            assert result % 2**31 > encode(math.inf, 32)
        elif kind != "num" or any(row):  # `minnum` may give either zero
            assert result == encode(choose(numbers, key=lambda x: (x, math.copysign(1, x))), 32), row


@each_width
@each_sign
def test_saturating_conversion(sign, bits):
    run = intrinsic(f"fpto{sign}i.sat.i{bits}.f64", f"i{bits}", "double")
    for x in FLOATS:
        assert run(encode(x, 64)) == (0 if math.isnan(x) else int(clamp(x, *bounds(sign, bits))) % 2**bits)


@pytest.mark.parametrize("mask", [0, 1023, 504, 516, 3, 96, *(1 << bit for bit in range(10))])
def test_float_class(mask):
    run = function_of("i1", ["float"], f"call i1 @llvm.is.fpclass.f32({{}}, i32 {mask})")
    in_order = (-math.inf, -2.5, -1e-40, -0.0, 0.0, 1e-40, 2.5, math.inf)
    for bit, value in enumerate([0xFF800001, 0x7FC00000, *(encode(x, 32) for x in in_order)]):
        assert run(value) == mask >> bit & 1
