"""Each operation on edge values, before and after legalization, in each form that has a shortcut."""

import itertools
import math
import random

import pytest

from tests.harness.evaluator import Machine
from tests.harness.ir_text_tests import call_as, read
from toolchain.driver import pipelines
from toolchain.driver.pass_runner import Runner
from toolchain.driver.pipelines import legalize
from toolchain.evaluate.arithmetic import JUNK, TrapError, encode, is_nan, signed, wrap
from toolchain.ir import ops
from toolchain.ir.types import FloatType
from toolchain.support.diagnostics import ToolError

BINARY = ["add", "sub", "mul", "sdiv", "udiv", "srem", "urem", "rotl", "rotr"]
COMPARISONS = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
FLOAT_EDGES = [
    0.0,
    -0.0,
    0.1,
    0.5,
    -1.5,
    1e-45,
    1e-50,
    255.9,
    2.0**31,
    -(2.0**31),
    2.0**32 - 256,
    2.0**63,
    2.0**70 * 3,
]
FLOAT_EDGES += [-(2.0**100), 3.4028234e38, 1e300, math.inf, -math.inf, math.nan]


def edges(width):
    top = 1 << width - 1
    near_words = [0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x100000000, -0x80000000, -0x100000000]
    return sorted({wrap(n, width) for n in (0, 1, -1, 7, 8, 10, top, top - 1, JUNK, *near_words)})


def assert_kept(params, result, body, inputs, options="O0"):
    """`body` computes %r. Inputs that trap or have no defined result are passed over."""
    text = f"options {options}\nfunction @f({params}) -> {result} {{\nb:\n{body}\nreturn %r\n}}"
    before, after = read(text), read(text)
    legalize(after, Runner())
    signature = before.symbols["f"].signature
    (type_,) = signature.results
    first, second = Machine(before), Machine(after)
    for args in inputs:
        try:
            expected = first.run("f", *args)
        except TrapError:
            continue
        if not ("fpto" in body and expected == wrap(JUNK, type_.bits)):
            found = call_as(second, "f", signature, args)
            both_nan = isinstance(type_, FloatType) and all(is_nan(n, type_.bits) for n in (found, expected))
            assert found == expected or both_nan, (text, [hex(arg) for arg in args])


def operand_forms(name, width):
    """Operands made from the argument %NAME0, each after the code that makes it."""
    forms = [("", f"%{name}0")]
    for short in (n for n in (16, 32) if n < width):
        cut = f"%{name}1 = trunc i{short} %{name}0\n"
        forms += [(f"{cut}%{name} = {extend} i{width} %{name}1", f"%{name}") for extend in ("zext", "sext")]
    return forms


@pytest.mark.parametrize("width", [1, 7, 32, 40, 64, 96])
@pytest.mark.parametrize("group", [BINARY, COMPARISONS], ids=["arithmetic", "comparisons"])
def test_integer_operations(width, group):
    rng, type_, values = random.Random(width), f"i{width}", edges(width)
    constants = [("", f"{type_} {value}") for value in values]
    for op in group:
        is_slow = width > 64 and op not in ("add", "sub", "mul", *COMPARISONS)
        forms = list(itertools.product(operand_forms("a", width), operand_forms("b", width) + constants))
        for (make_a, a), (make_b, b) in rng.sample(forms, min(len(forms), 2 if is_slow else 10)):
            operands = rng.choice([f"{a}, {b}", f"{a}, {b}", f"{b}, {a}"])
            result = type_ if group is BINARY else "i1"
            pairs = [rng.choices(values, k=2) for _ in range(1 if is_slow else 10)]
            body = f"{make_a}\n{make_b}\n%r = {op} {result} {operands}"
            options = rng.choice(["O0", "O2", "O2 no-barrel-shift"])
            assert_kept(f"{type_} %a0, {type_} %b0", result, body, pairs, options)


@pytest.mark.parametrize("options", ["O2", "O2 soft-float", "O0 soft-float no-barrel-shift"])
@pytest.mark.parametrize("op", ["clz", "ctz", "popcount", "bswap"])
def test_bit_counts(op, options):
    for width in (1, 8, 24, 32, 40, 64, 96):
        places = range(width) if width == 32 else range(0, width, 13)
        values = [*edges(width), *((2 << n) - 1 for n in places), *(1 << n for n in places)]
        assert_kept(f"i{width} %a", f"i{width}", f"%r = {op} i{width} %a", zip(values), options)


@pytest.mark.parametrize("width", [1, 8, 31, 32, 40, 64, 72, 128, 200])
@pytest.mark.parametrize("float_width", [32, 64])
def test_conversions(width, float_width):
    whole, real = f"i{width}", f"f{float_width}"
    # Just under, at and over the ties of each precision.
    ties = [((1 << kept | odd) * 2 + 1 << max(width - kept - 3, 0)) + nudge
            for kept in (23, 52) for odd in (0, 1) for nudge in (-1, 0, 1)]  # fmt: skip
    numbers = [*edges(width), *(wrap(sign * tie, width) for tie in ties for sign in (1, -1))]
    floats = [
        encode(number, float_width) for number in (*FLOAT_EDGES, *(signed(n, width) for n in edges(width)))
    ]
    for sign in "su":
        assert_kept(f"{whole} %a", real, f"%r = {sign}itofp {real} %a", zip(numbers), "O2")
        assert_kept(f"{real} %a", whole, f"%r = fpto{sign}i {whole} %a", zip(floats), "O2")


@pytest.mark.parametrize("op", ["feq", "fne", "flt", "fle", "fgt", "fge", "funo"])
def test_a_float_compared_with_a_double_constant(op):
    for number in (*FLOAT_EDGES, -0.1, -1e-50, -1e300):
        nearest = encode(number, 32)
        inputs = [wrap(bits, 32) for bits in (nearest - 1, nearest, nearest + 1, 0, 1 << 31, 0x7FC00000)]
        constant = f"f64 {encode(number, 64):#x}"
        for operands in (f"%wide, {constant}", f"{constant}, %wide"):
            assert_kept("f32 %a", "i1", f"%wide = fpext f64 %a\n%r = {op} i1 {operands}", zip(inputs))


@pytest.mark.parametrize("name", ["floor", "ceil", "trunc", "round", "rint"])
def test_inline_rounding(name):
    landmarks = [encode(abs(number), 32) for number in (*FLOAT_EDGES, 1, 2.5, 2**22, 2**23, 2**24, 2**25)]
    floats = [
        wrap(sign + bits + step, 32) for bits in landmarks for step in (-1, 0, 1) for sign in (0, 2**31)
    ]
    assert_kept("f32 %a", "f32", f"%r = math f32 {name}(%a)", zip(floats), "O2")
    assert_kept("f32 %a", "i32", f"%b = math f32 {name}(%a)\n%r = fptosi i32 %b", zip(floats), "O2")


def test_inline_unsigned_division():
    for op in ("udiv", "urem"):
        pairs = itertools.product([*edges(32), 0xFFFFFFFE, 0x80000001], repeat=2)
        assert_kept("i32 %a, i32 %b", "i32", f"%r = {op} i32 %a, %b", pairs, "O2")


@pytest.mark.parametrize(
    "op", ["fadd", "fsub", "fmul", "fdiv", "fmin", "fmax", "fminnum", "fmaxnum", "copysign"]
)
def test_double_arithmetic_on_floats(op):
    body = f"%x = fpext f64 %a\n%y = fpext f64 %b\n%z = {op} f64 %x, %y\n%r = fptrunc f32 %z"
    floats = [encode(number, 32) for number in FLOAT_EDGES]
    assert_kept("f32 %a, f32 %b", "f32", body, itertools.product(floats, floats))


def test_an_operation_that_nobody_declared_legal_is_named(monkeypatch):
    monkeypatch.setattr(ops, "BY_NAME", dict(ops.BY_NAME))
    module = read("function @f(i32 %x) -> i32 {\nentry:\n  %y = add i32 %x, %x\n  return %y\n}")
    module.symbols["f"].entry.first.op = ops.Op("gcd", "int-binary")
    with pytest.raises(ToolError, match=r"'gcd i32 \(i32, i32\)' in 'f' .* not declared legal"):
        pipelines.legalize(module)
