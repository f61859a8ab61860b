"""Those of LLVM's floating-point intrinsics that are neither one operation nor a call of the library."""

from functools import reduce

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.ops import Op
from toolchain.ir.types import I1, FloatType, Type, integer, lane_of, with_lane
from toolchain.ir.values import Const, Value, splat
from toolchain.llvm.scanner import ReadError
from toolchain.support import floats


def _width(value: Value) -> int:
    if not isinstance(lane := lane_of(value.type), FloatType):
        raise ReadError(f"expected a floating-point operand, found one of type {value.type}")
    return lane.bits


def _as_bits(build: Builder, value: Value) -> Value:
    return build.cast(ops.BITCAST, value, with_lane(value.type, integer(_width(value))))


def like(value: Value, number: float) -> Value:
    return splat(value.type, floats.from_float(number, _width(value)))


def ordered_extreme(op: Op, keeps_nan: bool, build: Builder, a: Value, b: Value) -> Value:
    """`minimum`, `minimumnum` and their opposites, which take -0 to be less than +0."""
    merged = build.binary(ops.OR if op is ops.FMINNUM else ops.AND, _as_bits(build, a), _as_bits(build, b))
    tie = build.cast(ops.BITCAST, merged, a.type)
    result = build.select(build.compare(ops.FEQ, a, b), tie, build.binary(op, a, b))
    if not keeps_nan:
        return result
    return build.select(build.compare(ops.FUNO, a, b), splat(a.type, floats.quiet_nan(_width(a))), result)


def multiply_add(build: Builder, a: Value, b: Value, c: Value) -> Value:
    """`fmuladd` may round twice, as this machine does."""
    return build.binary(ops.FADD, build.binary(ops.FMUL, a, b), c)


def is_in_class(build: Builder, value: Value, mask: Value) -> Value:
    """Each of the mask's ten bits stands for ranges of the value's bits."""
    if not isinstance(mask, Const):
        raise ReadError("the mask of 'llvm.is.fpclass' must be a constant")
    width, bits = _width(value), _as_bits(build, value)
    sign, infinity, quiet = floats.sign_bit(width), floats.infinity(width), floats.quiet_nan(width)
    # From the lowest bits upward: zero, subnormal, normal, infinite, signalling NaN, quiet NaN.
    starts = (0, 1, 1 << floats.FRACTION_BITS[width], infinity, infinity + 1, quiet, sign)
    ranges: list[list[int]] = []
    for base, classes in ((0, (6, 7, 8, 9, 0, 1)), (sign, (5, 4, 3, 2, 0, 1))):
        for index in (index for index, bit in enumerate(classes) if mask.bits >> bit & 1):
            if not ranges or ranges[-1][1] != base + starts[index]:
                ranges.append([base + starts[index], 0])
            ranges[-1][1] = base + starts[index + 1]
    tests = [
        build.compare(
            ops.ULE, build.binary(ops.SUB, bits, splat(bits.type, low)), splat(bits.type, end - low - 1)
        )
        for low, end in ranges
    ]
    return (
        reduce(lambda a, b: build.binary(ops.OR, a, b), tests)
        if tests
        else splat(with_lane(bits.type, I1), 0)
    )


def saturating_conversion(signed: bool, build: Builder, result: Type, value: Value) -> Value:
    bits, width = lane_of(result).bits, _width(value)
    low, end = (-(1 << bits - 1), 1 << bits - 1) if signed else (0, 1 << bits)
    whole = build.cast(ops.FPTOSI if signed else ops.FPTOUI, value, result)
    for op, bound, answer in ((ops.FLE, low, low), (ops.FGE, end, end - 1)):
        is_outside = build.compare(op, value, splat(value.type, floats.from_integer(bound, width)))
        whole = build.select(is_outside, splat(result, answer), whole)
    return build.select(build.compare(ops.FUNO, value, value), splat(result, 0), whole)
