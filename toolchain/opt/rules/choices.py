"""Identities of phis, selects and branches."""

from toolchain.analysis.patterns import is_single_use, made_by, with_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.fold import fold
from toolchain.ir.module import Options
from toolchain.ir.types import I1, FloatType, IntType
from toolchain.ir.values import FALSE, TRUE, Const, Undef, Value, const, undef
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
    if isinstance(a.type, FloatType):
        if isinstance(condition, Inst) and condition.op in (*_LESS, *_GREATER):
            return _extremes(before, condition, a, b)
        return None
    if not isinstance(a.type, IntType) or a.type.bits > 32:
        return None
    build = Builder.before(before)
    step = _difference(a, b)
    if step in (1, -1) and a.type is I1:
        return build.binary(ops.XOR, condition, b)
    if step in (1, -1):
        return build.binary(ops.ADD if step == 1 else ops.SUB, b, build.resize(condition, a.type))
    return None


def _extremes(before: Inst, test: Inst, a: Value, b: Value) -> Value | None:
    """A minimum or a maximum, or two of them: a clamp, or the extreme of three."""
    if extreme := _extreme(before, test, a, b):
        return extreme
    outer = next((x for x in (a, b) if isinstance(x, Inst) and x.op in (ops.FMIN, ops.FMAX)), None)
    if outer is None:
        return None
    for place in (0, 1):
        inner_a, inner_b = (_operand_giving(x, outer, place) for x in (a, b))
        if inner_a and inner_b and (inner := _extreme(before, test, inner_a, inner_b)):
            left, right = (inner, outer.args[1]) if place == 0 else (outer.args[0], inner)
            return binary(before, outer.op, left, right)
    return None


def _operand_giving(value: Value, like: Inst, place: int) -> Value | None:
    """What `like` would need as this operand to give the value."""
    kept = like.args[1 - place]
    if isinstance(value, Inst) and value.op is like.op and value.args[1 - place] is kept:
        return value.args[place]
    folded = fold(like.op, like.type, (value, kept) if place == 0 else (kept, value))
    return value if folded is value else None


def _extreme(before: Inst, test: Inst, a: Value, b: Value) -> Value | None:
    left, right = test.args
    is_strict = test.op in (ops.FLT, ops.FGT)
    if isinstance(right, Const) and right.as_float == 0:
        # To compare x with 0 is to compare it with -x.
        negations = [x for x in (a, b) if isinstance(x, Inst) and x.op is ops.FNEG and x.args[0] is left]
        right = negations[0] if negations else right
    # Equal operands differ only as zeros of opposite sign, which is where <= and < choose differently.
    cannot_be_zeros = any(isinstance(x, Const) and x.as_float for x in (a, b))
    if {a, b} != {left, right} or not (is_strict or cannot_be_zeros):
        return None
    return binary(before, ops.FMIN if (test.op in _LESS) == (a is left) else ops.FMAX, a, b)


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
    if inst.likely is not None:
        inst.hints = inst.hints._replace(likely=not inst.likely)
    return become(inst, ops.BRANCH, negated[0])


def _switch(inst: Inst, _: Options) -> Value | None:
    """No negative value has a case, so a sign need not be extended."""
    extension = made_by(inst.args[0], ops.SEXT)
    if not extension or max(inst.cases, default=0) >> (extension.args[0].type.bits - 1):
        return None
    if not is_single_use(extension) and not made_by(extension.args[0], ops.LOAD):
        return None
    return become(inst, ops.SWITCH, Builder.before(inst).cast(ops.ZEXT, extension.args[0], extension.type))


def _freeze(inst: Inst, _: Options) -> Value | None:
    (value,) = inst.args
    if isinstance(value, Undef):
        return const(inst.type, 0)
    return value if isinstance(value, Const) or made_by(value, ops.FREEZE) else None


RULES: dict[ops.Op, Rule] = {
    ops.FREEZE: _freeze,
    ops.PHI: _phi,
    ops.SELECT: _select,
    ops.BRANCH: _branch,
    ops.SWITCH: _switch,
}
