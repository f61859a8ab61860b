"""Identities of phis, selects and branches."""

from toolchain.analysis.patterns import with_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Options
from toolchain.ir.types import I1, IntType
from toolchain.ir.values import FALSE, TRUE, Const, Undef, Value, undef
from toolchain.opt.rules.rewriting import Rule, become, binary, negation

_LESS = (ops.FLT, ops.FLE)
_GREATER = (ops.FGT, ops.FGE)


def _phi(inst: Inst, _: Options) -> Value | None:
    only: Value | None = None
    has_undef = False
    for arg in inst.args:
        if arg is not only and arg is not inst:
            if isinstance(arg, Undef):
                has_undef = True
            elif only is None:
                only = arg
            else:
                return None
    # An instruction need not dominate the paths on which the value was undefined.
    return None if has_undef and isinstance(only, Inst) else only or undef(inst.type)


def _select(inst: Inst, _: Options) -> Value | None:
    condition, a, b = inst.args
    if a is b or condition is TRUE or isinstance(b, Undef):
        return a
    if condition is FALSE or isinstance(a, Undef) or isinstance(condition, Undef):
        return b
    if (negated := with_constant(condition, ops.XOR)) and negated[1] is TRUE:
        return become(inst, ops.SELECT, negated[0], b, a)
    if inst.type is I1 and isinstance(b, Const):
        return (
            become(inst, ops.OR, negation(inst, condition), a)
            if b.bits
            else become(inst, ops.AND, condition, a)
        )
    if inst.type is I1 and isinstance(a, Const):
        return (
            become(inst, ops.OR, condition, b)
            if a.bits
            else become(inst, ops.AND, negation(inst, condition), b)
        )
    return without_choosing(inst, condition, a, b)


def without_choosing(before: Inst, condition: Value, a: Value, b: Value) -> Value | None:
    """`condition ? a : b`, if arithmetic gives it more cheaply than a branch."""
    if isinstance(condition, Inst) and condition.op in (*_LESS, *_GREATER) and {a, b} == {*condition.args}:
        # Equal operands differ only as zeros of opposite sign, which is where <= and < choose differently.
        strict = condition.op in (ops.FLT, ops.FGT) or any(
            isinstance(x, Const) and x.as_float for x in (a, b)
        )
        takes_less = (condition.op in _LESS) == (a is condition.args[0])
        return binary(before, ops.FMIN if takes_less else ops.FMAX, a, b) if strict else None
    if not isinstance(a.type, IntType) or a.type.bits > 32:
        return None
    build = Builder.before(before)
    step = _difference(a, b)
    if step in (1, -1) and a.type is I1:
        return build.binary(ops.XOR, condition, b)
    if step in (1, -1):
        return build.binary(ops.ADD if step == 1 else ops.SUB, b, build.resize(condition, a.type))
    return None


def _difference(a: Value, b: Value) -> int | None:
    if isinstance(a, Const) and isinstance(b, Const):
        return a.signed - b.signed
    for larger, base, sign in ((a, b, 1), (b, a, -1)):
        if (offset := with_constant(larger, ops.ADD)) and offset[0] is base:
            return sign * offset[1].signed
    return None


def _branch(inst: Inst, _: Options) -> Value | None:
    negated = with_constant(inst.args[0], ops.XOR)
    if not negated or negated[1] is not TRUE:
        return None
    inst.blocks.reverse()
    inst.attr = None if inst.attr is None else not inst.attr
    return become(inst, ops.BRANCH, negated[0])


RULES: dict[ops.Op, Rule] = {ops.PHI: _phi, ops.SELECT: _select, ops.BRANCH: _branch}
