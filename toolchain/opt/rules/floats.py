"""Floating-point identities that keep every bit of every result, NaN payloads aside."""

import math

from toolchain.analysis.patterns import is_single_use, made_by, with_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Options
from toolchain.ir.types import F32, I1
from toolchain.ir.values import Const, Undef, Value, const, float_const
from toolchain.opt.rules.rewriting import Rule, become, binary


def _negated(before: Inst, value: Value) -> Value | None:
    """-value, if that takes no instruction."""
    if isinstance(value, Const):
        return Builder.before(before).unary(ops.FNEG, value)
    return value.args[0] if isinstance(value, Inst) and value.op is ops.FNEG else None


def _is_never_minus_zero(value: Value, depth: int = 3) -> bool:
    if isinstance(value, Const):
        return value is not float_const(value.type, -0.0)
    if not isinstance(value, Inst):
        return False
    if value.op is ops.FADD or value.op is ops.FSUB:
        decisive = value.args if value.op is ops.FADD else value.args[:1]
        return depth > 0 and any(_is_never_minus_zero(arg, depth - 1) for arg in decisive)
    is_square = value.op is ops.FMUL and value.args[0] is value.args[1]
    return is_square or value.op in (ops.SITOFP, ops.UITOFP, ops.FABS)


def _add_or_subtract(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    is_sum = inst.op is ops.FADD
    if isinstance(y, Const) and y.as_float == 0:
        adds_minus_zero = bool(y.bits) == is_sum
        return x if adds_minus_zero or _is_never_minus_zero(x) else None
    if negated := made_by(y, ops.FNEG):
        return become(inst, ops.FSUB if is_sum else ops.FADD, x, negated.args[0])
    if is_sum and (negated := made_by(x, ops.FNEG)):
        return become(inst, ops.FSUB, y, negated.args[0])
    if not is_sum and isinstance(x, Const) and x.as_float == 0 and x.bits:
        return become(inst, ops.FNEG, y)
    return None


def _multiply_or_divide(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if isinstance(y, Const):
        factor = y.as_float
        if abs(factor) == 1:
            return x if factor > 0 else become(inst, ops.FNEG, x)
        if inst.op is ops.FDIV and _is_power_of_two(factor) and 2.0**-126 <= abs(factor) <= 2.0**126:
            return become(inst, ops.FMUL, x, float_const(x.type, 1 / factor))
        if inst.op is ops.FMUL and (inner := with_constant(x, ops.FMUL)) and _scales_exactly(*inner, y):
            return become(inst, ops.FMUL, inner[0], binary(inst, ops.FMUL, inner[1], y))
    if made_by(x, ops.FNEG) or made_by(y, ops.FNEG):
        a, b = _negated(inst, x), _negated(inst, y)
        if a and b:
            return become(inst, inst.op, a, b)
    if x is y and (magnitude := made_by(x, ops.FABS)):
        return become(inst, inst.op, magnitude.args[0], magnitude.args[0])
    if inst.op is ops.FDIV and (root := made_by(y, ops.FSQRT)) and x is float_const(F32, 1.0):
        return become(inst, ops.FINVSQRT, root.args[0])
    return None


def _is_power_of_two(number: float) -> bool:
    return abs(math.frexp(number)[0]) == 0.5


def _scales_exactly(x: Value, a: Const, b: Const) -> bool:
    """Whether x * a * b rounds once: x was a word, a or b is a power of two, and nothing leaves the range."""
    converted = made_by(x, ops.SITOFP) or made_by(x, ops.UITOFP)
    factors = (a.as_float, b.as_float)
    is_moderate = all(2.0**-40 <= abs(factor) <= 2.0**40 for factor in factors)
    return bool(converted and converted.args[0].type.bits <= 32 and is_moderate) and any(
        map(_is_power_of_two, factors)
    )


def _negate(inst: Inst, _: Options) -> Value | None:
    x = inst.args[0]
    if not isinstance(x, Inst):
        return x if isinstance(x, Undef) else None
    if x.op is ops.FNEG:
        return x.args[0]
    if x.op in (ops.FMUL, ops.FDIV) and is_single_use(x):
        a, b = x.args
        if negated := _negated(inst, b):
            return become(inst, x.op, a, negated)
        if negated := _negated(inst, a):
            return become(inst, x.op, negated, b)
    return None


def _magnitude(inst: Inst, _: Options) -> Value | None:
    inner = made_by(inst.args[0], ops.FNEG) or made_by(inst.args[0], ops.FABS)
    return inner and become(inst, ops.FABS, inner.args[0])


def _compare(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if isinstance(y, Const) and math.isnan(y.as_float):
        return const(I1, inst.op in (ops.FNE, ops.FUNO))
    if x is y and inst.op in (ops.FLT, ops.FGT):
        return const(I1, 0)
    if inst.op is ops.FLT and made_by(x, ops.FABS) and isinstance(y, Const) and y.as_float <= 0:
        return const(I1, 0)
    if (negated := made_by(x, ops.FNEG)) and (other := _negated(inst, y)):
        return become(inst, ops.SWAPPED[inst.op], negated.args[0], other)
    return None


def _extreme(inst: Inst, _: Options) -> Value | None:
    return inst.args[0] if inst.args[0] is inst.args[1] else None


RULES: dict[ops.Op, Rule] = {
    ops.FADD: _add_or_subtract,
    ops.FSUB: _add_or_subtract,
    ops.FMUL: _multiply_or_divide,
    ops.FDIV: _multiply_or_divide,
    ops.FNEG: _negate,
    ops.FABS: _magnitude,
    **dict.fromkeys((ops.FMIN, ops.FMAX, ops.FMINNUM, ops.FMAXNUM), _extreme),
    **{op: _compare for op in ops.BY_NAME.values() if op.shape == "float-compare"},
}
