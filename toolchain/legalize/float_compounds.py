"""The floating-point operations that become a few simpler ones: signs, minima and maxima."""

import math

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.types import integer
from toolchain.ir.values import Const, Value, const, float_const
from toolchain.support.floats import sign_bit

_INSTRUCTION_FOR = {ops.FMINNUM: ops.FMIN, ops.FMAXNUM: ops.FMAX}
_DEEPEST = 4


def expand(inst: Inst, may_be_nan: bool) -> Value:
    build, op, a, b = Builder.before(inst), inst.op, inst.args[0], inst.args[-1]
    if op is ops.FINVSQRT:
        return build.binary(ops.FDIV, float_const(inst.type, 1.0), build.unary(ops.FSQRT, a))
    if op is ops.FMIN or op is ops.FMAX:
        return build.select(build.compare(ops.FLT if op is ops.FMIN else ops.FGT, a, b), a, b)
    if op in _INSTRUCTION_FOR:
        extreme = _INSTRUCTION_FOR[op]
        return _preferring_numbers(build, extreme, a, b) if may_be_nan else build.binary(extreme, a, b)
    return _with_sign(build, op, a, b)


def _preferring_numbers(build: Builder, op: ops.Op, a: Value, b: Value) -> Value:
    """`op` gives its second operand if either is a NaN, and on a tie, as between 0.0 and -0.0."""
    if _is_never_nan(b):
        return build.binary(op, a, b)
    if not _is_never_nan(a):
        extreme = build.binary(op, a, b)
        return build.select(build.compare(ops.FUNO, b, b), a, extreme)
    if isinstance(a, Const) and a.as_float != 0:
        return build.binary(op, b, a)
    loser = float_const(a.type, math.inf if op is ops.FMIN else -math.inf)
    return build.binary(op, a, build.binary(op, b, loser))


def _is_never_nan(value: Value, depth: int = _DEEPEST) -> bool:
    if isinstance(value, Const):
        return not math.isnan(value.as_float)
    if not isinstance(value, Inst):
        return False
    if value.op in (ops.FMIN, ops.FMAX, ops.FNEG, ops.FABS, ops.FPEXT, ops.FPTRUNC):
        return depth > 0 and _is_never_nan(value.args[-1], depth - 1)
    return value.op is ops.SITOFP or value.op is ops.UITOFP


def _with_sign(build: Builder, op: ops.Op, number: Value, source: Value) -> Value:
    type_ = integer(number.type.bits)
    bits, sign = build.cast(ops.BITCAST, number, type_), sign_bit(type_.bits)
    if op is ops.FNEG:
        bits = build.binary(ops.XOR, bits, const(type_, sign))
    else:
        bits = build.binary(ops.AND, bits, const(type_, ~sign))
    if op is ops.COPYSIGN:
        given = build.binary(ops.AND, build.cast(ops.BITCAST, source, type_), const(type_, sign))
        bits = build.binary(ops.OR, bits, given)
    return build.cast(ops.BITCAST, bits, number.type)
