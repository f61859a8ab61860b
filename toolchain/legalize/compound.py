"""Rotates and very wide divisions, rewritten as simpler operations of the same width before it is split."""

from collections.abc import Sequence

from toolchain.edit.loops import repeat_before
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import TRUE, Value, const, i32
from toolchain.legalize import table
from toolchain.legalize.editing import negate_if
from toolchain.support.integers import exact_log2


def expand_compounds(function: Function) -> None:
    for inst in function.instructions():
        if inst.op in (ops.ROTL, ops.ROTR):
            inst.replace_with(_rotate(inst))
    features = function.machine.features
    for inst in reversed(function.instructions()):
        rule = inst.op in table.DIVISIONS and table.rule_of(table.INTEGERS, inst, features)
        if rule and rule.action == "expand":
            inst.replace_with(_divide(function, inst))


def _rotate(inst: Inst) -> Value:
    build, type_, (value, count) = Builder.before(inst), inst.type, inst.args
    along, back = (ops.SHL, ops.LSHR) if inst.op is ops.ROTL else (ops.LSHR, ops.SHL)
    last = const(type_, type_.bits - 1)
    if exact_log2(type_.bits) is not None:
        rest = build.binary(ops.AND, build.binary(ops.SUB, const(type_, 0), count), last)
        count, wrapped = build.binary(ops.AND, count, last), build.binary(back, value, rest)
    else:
        count = build.binary(ops.UREM, count, const(type_, type_.bits))
        wrapped = build.binary(
            back, build.binary(back, value, const(type_, 1)), build.binary(ops.SUB, last, count)
        )
    return build.binary(ops.OR, build.binary(along, value, count), wrapped)


def _divide(function: Function, inst: Inst) -> Value:
    """Long division of the magnitudes, one bit a trip. The quotient grows where the dividend leaves room."""
    build, type_ = Builder.before(inst), inst.type
    zero, top = const(type_, 0), const(type_, type_.bits - 1)
    signed = inst.op in (ops.SDIV, ops.SREM)
    signs = [build.binary(ops.ASHR, arg, top) if signed else zero for arg in inst.args]
    dividend, divisor = (negate_if(build, *pair) for pair in zip(signs, inst.args, strict=True))

    def trip(build: Builder, state: Sequence[Value]) -> Sequence[Value]:
        bits, rest = state
        overflows = build.compare(ops.SLT, rest, zero)
        rest = build.binary(ops.OR, build.binary(ops.ADD, rest, rest), build.binary(ops.LSHR, bits, top))
        fits = build.select(overflows, TRUE, build.compare(ops.UGE, rest, divisor))
        bits = build.binary(ops.OR, build.binary(ops.ADD, bits, bits), build.cast(ops.ZEXT, fits, type_))
        return bits, build.select(fits, build.binary(ops.SUB, rest, divisor), rest)

    quotient, remainder = repeat_before(function, inst, i32(type_.bits), (dividend, zero), trip)
    build = Builder.before(inst)
    if inst.op in (ops.SREM, ops.UREM):
        return negate_if(build, signs[0], remainder)
    return negate_if(build, build.binary(ops.XOR, *signs), quotient)
