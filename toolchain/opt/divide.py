"""Cheaper forms of word division, which waits sixteen cycles on a unit that a whole core shares.

A remainder becomes a quotient, a product and a difference, so that it can share a quotient that is there.
Without a high multiply, a constant divisor becomes a product only for a dividend known to be small,
or for a hash or an unsigned word that can first be made small.
"""

from toolchain.analysis.ranges import Range, Ranges
from toolchain.edit.quotients import INTEGER_LIMIT, biased_reciprocal, small_quotient
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I8, I16, I32
from toolchain.ir.values import Const, Value, i32
from toolchain.support.integers import exact_log2
from toolchain.target.intrinsics import SIGNED_HIGH_PRODUCT, UNSIGNED_HIGH_PRODUCT
from toolchain.target.machine import Machine

_DIVISIONS = (ops.SDIV, ops.SREM, ops.UDIV, ops.UREM)
_HIGHEST_WORD = 2**32 - 1
_MIXING = (ops.LSHR, ops.XOR, ops.AND)  # what a hash is likely to end in


def run(function: Function) -> bool:
    if not any(inst.op in _DIVISIONS for inst in function.instructions()):
        return False
    widened = [_widen(inst) for inst in function.instructions() if inst.op in _DIVISIONS]
    ranges = Ranges(reachable_flow(function))
    options = function.module.options
    plans, whole_words, remainders = [], [], []
    for inst in function.instructions():
        if inst.op in _DIVISIONS and inst.type is I32:
            dividend, divisor = (ranges.of(arg, ranges.facts.at(inst.block)) for arg in inst.args)
            if inst.op in (ops.SDIV, ops.SREM) or min(dividend[0], divisor[0]) >= 0:
                plans.append((inst, dividend))
            elif isinstance(inst.args[1], Const):
                whole_words.append(inst)
            elif inst.op is ops.UREM and options.may_grow:
                remainders.append(inst)
    may_shift = options.features.barrel_shift and options.opt_level != "s"
    has_high_product = UNSIGNED_HIGH_PRODUCT in function.machine.intrinsics
    may_fold = may_shift and options.features.hard_float and not has_high_product
    changes = [_rewrite(inst, dividend, may_shift, may_fold, function.machine) for inst, dividend in plans]
    changes += [_fold(inst, _HIGHEST_WORD) for inst in whole_words if may_fold]
    for inst in remainders:
        build, (x, y) = Builder.before(inst), inst.args
        inst.replace_with(build.binary(ops.SUB, x, build.binary(ops.MUL, build.binary(ops.UDIV, x, y), y)))
    return any(changes + widened) or bool(remainders)


def _widen(inst: Inst) -> bool:
    """clang narrows a division of narrow values. The machine does not."""
    if inst.type not in (I8, I16):
        return False
    build, is_signed = Builder.before(inst), inst.op in (ops.SDIV, ops.SREM)
    x, y = (build.resize(arg, I32, is_signed) for arg in inst.args)
    inst.replace_with(build.resize(build.binary(inst.op, x, y), inst.type))
    return True


def _rewrite(inst: Inst, bounds: Range, may_shift: bool, may_fold: bool, machine: Machine) -> bool:
    """The division is signed, or may as well be."""
    build, (x, y) = Builder.before(inst), inst.args
    is_remainder = inst.op in (ops.SREM, ops.UREM)
    divisor = y.signed if isinstance(y, Const) else 0
    if is_remainder and bounds[0] >= 0 and exact_log2(divisor):
        inst.replace_with(build.binary(ops.AND, x, i32(divisor - 1)))
        return True
    quotient = _by_constant(build, x, bounds, divisor) if divisor > 1 and may_shift else None
    if quotient is None and divisor > 1 and may_shift:
        quotient = _by_high_product(build, x, bounds, divisor, machine)
    may_be_hash = bounds[0] >= 0 and isinstance(x, Inst) and x.op in _MIXING
    if quotient is None and may_fold and may_be_hash and _fold(inst, bounds[1]):
        return True
    if quotient is None and inst.op is ops.SDIV:
        return False
    quotient = quotient or build.binary(ops.SDIV, x, y)
    inst.replace_with(
        build.binary(ops.SUB, x, build.binary(ops.MUL, quotient, y)) if is_remainder else quotient
    )
    return True


def _fold(inst: Inst, highest: int) -> bool:
    """Take away the multiples of the divisor that the dividend's high bits hold, and divide what is left."""
    build, (x, y) = Builder.before(inst), inst.args
    if not isinstance(y, Const) or y.signed < 3 or exact_log2(y.bits):
        return False
    left_over, shift = min(((1 << k) - 1 + (highest >> k) * ((1 << k) % y.bits), k) for k in range(1, 22))
    if left_over >= min(INTEGER_LIMIT, highest):
        return False
    multiples = (1 << shift) // y.bits  # for each unit of the high bits
    high = build.binary(ops.LSHR, x, i32(shift))
    rest = build.binary(ops.SUB, x, build.binary(ops.MUL, high, i32(multiples * y.bits)))
    quotient = _by_constant(build, rest, (0, left_over), y.bits)
    quotient = quotient or small_quotient(build, rest, biased_reciprocal(build, y))
    if inst.op in (ops.SREM, ops.UREM):
        inst.replace_with(build.binary(ops.SUB, rest, build.binary(ops.MUL, quotient, y)))
    else:
        inst.replace_with(build.binary(ops.ADD, build.binary(ops.MUL, high, i32(multiples)), quotient))
    return True


def _by_constant(build: Builder, x: Value, bounds: Range, divisor: int) -> Value | None:
    low, high = bounds
    if shift := exact_log2(divisor):
        if low < 0:
            sign = build.binary(ops.ASHR, x, i32(31)) if shift > 1 else x
            x = build.binary(ops.ADD, x, build.binary(ops.LSHR, sign, i32(32 - shift)))
        return build.binary(ops.ASHR, x, i32(shift))
    largest = max(high, -low)
    room = 1 << (32 if low >= 0 else 31)
    for shift in range(1, 32):
        # x * factor >> shift overshoots x / divisor by too little to reach the next integer.
        factor = (1 << shift) // divisor + 1
        if largest * (factor * divisor - (1 << shift)) < 1 << shift and largest * factor < room:
            product = build.binary(ops.MUL, x, i32(factor))
            if low >= 0:
                return build.binary(ops.LSHR, product, i32(shift))
            floor = build.binary(ops.ASHR, product, i32(shift))
            return build.binary(ops.SUB, floor, build.binary(ops.ASHR, x, i32(31)))
    return _by_rounding_down(build, x, high, divisor) if low >= 0 else None


def _by_high_product(build: Builder, x: Value, bounds: Range, divisor: int, machine: Machine) -> Value | None:
    is_signed = bounds[0] < 0
    if not (row := machine.intrinsic(SIGNED_HIGH_PRODUCT if is_signed else UNSIGNED_HIGH_PRODUCT)):
        return None
    from toolchain.edit.high_products import signed_quotient, unsigned_quotient

    if is_signed:
        return signed_quotient(build, row, x, divisor)
    return unsigned_quotient(build, row, x, divisor, bounds[1].bit_length())


def _by_rounding_down(build: Builder, x: Value, high: int, divisor: int) -> Value | None:
    """(x + 1) * factor >> shift, which needs one bit less for such divisors as 7: Robison's method."""
    for shift in range(1, 32):
        factor, error = divmod(1 << shift, divisor)
        if (high + 1) * error <= 1 << shift and (high + 1) * factor < 1 << 32:
            product = build.binary(ops.MUL, build.binary(ops.ADD, x, i32(1)), i32(factor))
            return build.binary(ops.LSHR, product, i32(shift))
    return None
