"""`expand-shifts`: a shift that is too large for the machine moves one bit at a time, and is never a call.

That is any shift of more than a word by a run-time count and, without a barrel shifter, any shift at all but
one bit to the right. A constant count on several words is left to `legalize-integers`, which makes straight
code.
"""

from collections.abc import Sequence

from toolchain.edit.loops import repeat_before
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.ops import Op
from toolchain.ir.types import I32
from toolchain.ir.values import Const, Value, const, i32
from toolchain.legalize import table
from toolchain.support.integers import mask

_MOST_UNROLLED = 8
_MOST_UNROLLED_FOR_SIZE = 3


def run(function: Function) -> bool:
    """The pass alone, which always loops. The pipeline runs it in two halves, each with a shortcut."""
    return _expand(function, _shifts(function), divide=False)


def run_on_wide(function: Function) -> bool:
    """When optimising for a barrel shifter, leave them to the loop-free sequence of `legalize-integers`."""
    options = function.module.options
    if options.features.barrel_shift and options.opt_level != "0":
        return False
    return _expand(function, [inst for inst in _shifts(function) if inst.type.bits > 32], divide=False)


def run_on_words(function: Function) -> bool:
    """When optimising, a long right shift uses the divider, which is faster than a loop."""
    return _expand(function, _shifts(function), divide=function.module.options.opt_level != "0")


def _shifts(function: Function) -> list[Inst]:
    return [inst for inst, _ in table.work_for(table.SHIFTS, function)]


def _expand(function: Function, shifts: list[Inst], divide: bool) -> bool:
    most_unrolled = _MOST_UNROLLED_FOR_SIZE if function.module.options.opt_level == "s" else _MOST_UNROLLED
    for inst in reversed(shifts):
        straight = _straight_code(inst, most_unrolled, divide)
        inst.replace_with(straight or _loop(function, inst))
    if shifts:
        remove_unreachable(function)
    return bool(shifts)


def _one_bit(build: Builder, op: Op, value: Value) -> Value:
    """A left shift is a sum, which on several words is a chain through the carry flag."""
    if op is ops.SHL:
        return build.binary(ops.ADD, value, value)
    return build.binary(op, value, const(value.type, 1))


def _straight_code(inst: Inst, most_unrolled: int, divide: bool) -> Value | None:
    build, op, type_, (value, count) = Builder.before(inst), inst.op, inst.type, inst.args
    if not isinstance(count, Const):
        return None
    bits = min(count.bits, type_.bits - 1)
    if op is ops.SHL and bits > 1:
        return build.binary(ops.MUL, value, const(type_, 1 << bits))
    if bits == type_.bits - 1 and op is not ops.SHL:
        is_negative = build.compare(ops.SLT, value, const(type_, 0))
        return build.resize(is_negative, type_, signed=op is ops.ASHR)
    if bits <= most_unrolled:
        for _ in range(bits):
            value = _one_bit(build, op, value)
        return value
    if not divide:
        return None
    # The division is signed and rounds toward zero, so its dividend must be positive or a multiple.
    if op is ops.LSHR:
        return build.binary(ops.SDIV, _one_bit(build, op, value), const(type_, 1 << bits - 1))
    multiple = build.binary(ops.AND, value, const(type_, -1 << bits))
    return build.binary(ops.SDIV, multiple, const(type_, 1 << bits))


def _loop(function: Function, inst: Inst) -> Value:
    def trip(build: Builder, state: Sequence[Value]) -> Sequence[Value]:
        return [_one_bit(build, inst.op, state[0])]

    build, (value, count) = Builder.before(inst), inst.args
    # A count that is out of range may give any value, but must not take billions of trips.
    trips = build.binary(ops.AND, build.resize(count, I32), i32(mask((inst.type.bits - 1).bit_length())))
    return repeat_before(function, inst, trips, [value], trip)[0]
