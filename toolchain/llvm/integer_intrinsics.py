"""LLVM's integer intrinsics, in terms of our operations. Each works on vectors too."""

from collections.abc import Callable
from functools import partial, reduce

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.ops import Op
from toolchain.ir.types import Type, VectorType, integer, lane_of, with_lane
from toolchain.ir.values import Value, i32, splat
from toolchain.llvm.scanner import ReadError


def _bits(value: Value) -> int:
    return lane_of(value.type).bits


def _like(value: Value, number: int) -> Value:
    return splat(value.type, number)


def _is_negative(build: Builder, value: Value) -> Value:
    return build.compare(ops.SLT, value, _like(value, 0))


def choose(op: Op, build: Builder, a: Value, b: Value) -> Value:
    return build.select(build.compare(op, a, b), a, b)


def absolute(build: Builder, a: Value) -> Value:
    return build.select(_is_negative(build, a), build.binary(ops.SUB, _like(a, 0), a), a)


def three_way(less: Op, build: Builder, result: Type, a: Value, b: Value) -> Value:
    above, below = (build.resize(build.compare(less, *pair), result) for pair in ((b, a), (a, b)))
    return build.binary(ops.SUB, above, below)


def funnel_shift(is_left: bool, build: Builder, high: Value, low: Value, count: Value) -> Value:
    if high is low:
        return build.binary(ops.ROTL if is_left else ops.ROTR, high, count)
    bits = _bits(high)
    is_power = bits & (bits - 1) == 0
    count = build.binary(ops.AND if is_power else ops.UREM, count, _like(count, bits - is_power))
    rest = build.binary(ops.SUB, _like(count, bits - 1), count)
    near, far = (high, low) if is_left else (low, high)
    towards, away = (ops.SHL, ops.LSHR) if is_left else (ops.LSHR, ops.SHL)
    # The far operand moves in two steps, so that a count of zero never shifts by the whole width.
    moved = build.binary(away, build.binary(away, far, _like(count, 1)), rest)
    return build.binary(ops.OR, build.binary(towards, near, count), moved)


def reverse_bits(build: Builder, value: Value) -> Value:
    bits = _bits(value)
    wide = 1 << (bits - 1).bit_length()
    result = build.resize(value, with_lane(value.type, integer(wide)))
    for step in (1 << power for power in range(wide.bit_length() - 1)):
        mask, count = _like(result, ((1 << wide) - 1) // ((1 << step) + 1)), _like(result, step)
        up = build.binary(ops.SHL, build.binary(ops.AND, result, mask), count)
        down = build.binary(ops.AND, build.binary(ops.LSHR, result, count), mask)
        result = build.binary(ops.OR, up, down)
    return build.resize(build.binary(ops.LSHR, result, _like(result, wide - bits)), value.type)


def with_overflow(op: Op, signed: bool, build: Builder, a: Value, b: Value) -> list[Value]:
    if op is ops.MUL:
        wide = with_lane(a.type, integer(2 * _bits(a)))
        exact = build.binary(op, build.resize(a, wide, signed), build.resize(b, wide, signed))
        result = build.resize(exact, a.type)
        return [result, build.compare(ops.NE, build.resize(result, wide, signed), exact)]
    result = build.binary(op, a, b)
    if not signed:
        return [result, build.compare(ops.ULT, *((result, a) if op is ops.ADD else (a, b)))]
    # A sum overflows if its sign is neither operand's; a difference, if a's is neither b's nor its own.
    odd_one, other = (result, a) if op is ops.ADD else (a, result)
    signs = build.binary(ops.XOR, odd_one, other), build.binary(ops.XOR, odd_one, b)
    return [result, _is_negative(build, build.binary(ops.AND, *signs))]


def saturating(op: Op, signed: bool, build: Builder, a: Value, b: Value) -> Value:
    result, overflowed = with_overflow(op, signed, build, a, b)
    if not signed:
        return build.select(overflowed, _like(a, -1 if op is ops.ADD else 0), result)
    least = 1 << _bits(a) - 1
    bound = build.select(_is_negative(build, a), _like(a, least), _like(a, least - 1))
    return build.select(overflowed, bound, result)


def reduce_lanes(
    combine: Callable[[Builder, Value, Value], Value], build: Builder, *operands: Value
) -> Value:
    """In order, from a starting value if one comes before the vector."""
    *start, vector = operands
    if not isinstance(type_ := vector.type, VectorType):
        raise ReadError(f"only a vector can be reduced, not {type_}")
    lanes = [build.emit(ops.GET_LANE, type_.lane, (vector, i32(index))) for index in range(type_.count)]
    return reduce(partial(combine, build), [*start, *lanes])
