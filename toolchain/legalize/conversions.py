"""Conversions between floats and integers that neither the machine nor the runtime has."""

from collections.abc import Callable

from toolchain.analysis.bits import is_non_negative
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.types import F32, I32, I64, Type, integer
from toolchain.ir.values import Value, const, float_const, i32
from toolchain.legalize.editing import negate_if
from toolchain.legalize.table import Action
from toolchain.support.floats import EXPONENT_BIAS, FRACTION_BITS, sign_bit
from toolchain.support.integers import mask


def _narrow(build: Builder, inst: Inst) -> Value:
    if inst.op in (ops.SITOFP, ops.UITOFP):
        return build.cast(ops.SITOFP, build.resize(inst.args[0], I32, inst.op is ops.SITOFP), inst.type)
    return build.resize(build.cast(ops.FPTOSI, inst.args[0], I32), inst.type)


def _unsigned_word(build: Builder, inst: Inst) -> Value:
    (value,) = inst.args
    if inst.op is ops.FPTOUI:
        limit = float_const(F32, 2.0**31)
        excess = build.cast(ops.FPTOSI, build.binary(ops.FSUB, value, limit), I32)
        large = build.binary(ops.XOR, excess, i32(1 << 31))
        return build.select(build.compare(ops.FGE, value, limit), large, build.cast(ops.FPTOSI, value, I32))
    if is_non_negative(value):
        return build.cast(ops.SITOFP, value, F32)
    # Both terms are exact, so only the sum rounds.
    high = build.binary(ops.LSHR, build.binary(ops.AND, value, i32(-256)), i32(1))
    high, low = (build.cast(ops.SITOFP, part, F32) for part in (high, build.binary(ops.AND, value, i32(255))))
    return build.binary(ops.FADD, build.binary(ops.FADD, high, high), low)


def _huge(build: Builder, inst: Inst) -> Value:
    if inst.op in (ops.FPTOSI, ops.FPTOUI):
        return _to_huge(build, inst.args[0], inst.type)
    (value,), bits = inst.args, integer(inst.type.bits)
    if inst.op is ops.UITOFP:
        return _from_huge(build, value, inst.type)
    sign = build.binary(ops.ASHR, value, const(value.type, value.type.bits - 1))
    magnitude = build.cast(ops.BITCAST, _from_huge(build, negate_if(build, sign, value), inst.type), bits)
    sign = build.binary(ops.AND, build.resize(sign, bits), const(bits, sign_bit(bits.bits)))
    return build.cast(ops.BITCAST, build.binary(ops.OR, magnitude, sign), inst.type)


def _clamp(build: Builder, value: Value, lowest: int, highest: int) -> Value:
    value = build.select(build.compare(ops.SLT, value, i32(lowest)), i32(lowest), value)
    return build.select(build.compare(ops.SGT, value, i32(highest)), i32(highest), value)


def _from_huge(build: Builder, value: Value, type_: Type) -> Value:
    """Convert the top 64 significant bits, with the lowest set if any were dropped, and scale the result."""
    wide, bits, bias = value.type, integer(type_.bits), EXPONENT_BIAS[type_.bits]
    excess = build.binary(ops.SUB, i32(wide.bits - 64), build.resize(build.unary(ops.CLZ, value), I32))
    excess = _clamp(build, excess, 0, wide.bits - 64)
    count = build.resize(excess, wide)
    kept = build.binary(ops.LSHR, value, count)
    is_inexact = build.compare(ops.NE, build.binary(ops.SHL, kept, count), value)
    top = build.binary(ops.OR, build.resize(kept, I64), build.resize(is_inexact, I64))
    exponent = build.resize(build.binary(ops.ADD, _clamp(build, excess, 0, bias), i32(bias)), bits)
    scale = build.cast(
        ops.BITCAST, build.binary(ops.SHL, exponent, const(bits, FRACTION_BITS[bits.bits])), type_
    )
    return build.binary(ops.FMUL, build.cast(ops.UITOFP, top, type_), scale)


def _to_huge(build: Builder, value: Value, wide: Type) -> Value:
    width, fraction = value.type.bits, FRACTION_BITS[value.type.bits]
    bits = build.cast(ops.BITCAST, value, integer(width))
    field = build.resize(build.binary(ops.LSHR, bits, const(bits.type, fraction)), I32)
    field = build.binary(ops.AND, field, i32(mask(width - 1 - fraction)))
    point = i32(EXPONENT_BIAS[width] + fraction)  # the field at which the significand is the value
    right = build.resize(_clamp(build, build.binary(ops.SUB, point, field), 0, width - 1), bits.type)
    left = build.resize(_clamp(build, build.binary(ops.SUB, field, point), 0, wide.bits - 1), wide)
    significand = build.binary(ops.AND, bits, const(bits.type, mask(fraction)))
    significand = build.binary(ops.OR, significand, const(bits.type, 1 << fraction))
    magnitude = build.binary(ops.SHL, build.resize(build.binary(ops.LSHR, significand, right), wide), left)
    is_negative = build.compare(ops.SLT, bits, const(bits.type, 0))
    return negate_if(build, build.resize(is_negative, wide, signed=True), magnitude)


BY_ACTION: dict[Action, Callable[[Builder, Inst], Value]] = {
    "promote": _narrow,
    "custom": _unsigned_word,
    "expand": _huge,
}
