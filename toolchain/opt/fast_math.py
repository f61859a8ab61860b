"""The identities that `-ffast-math` allows. They change roundings, and ignore NaNs, infinities and -0."""

import math

from toolchain.analysis.counters import is_invariant
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_single_use, made_by, with_constant
from toolchain.edit.rewiring import reachable_flow, replace_and_tidy
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import FloatType
from toolchain.ir.values import Const, Value, float_const

_ARITHMETIC = (ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV)


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    shared = {inst for inst in function.instructions() if inst.op is ops.FDIV and _shares_divisor(inst)}
    changed = False
    for block in flow.dominators.order:
        loop = flow.loops.innermost.get(block)
        for inst in block.insts:
            if inst.op in _ARITHMETIC and isinstance(inst.type, FloatType) and inst.is_placed:
                if inst.op is ops.FDIV:
                    result = _divide(
                        inst, inst in shared or (loop is not None and is_invariant(inst.args[1], loop))
                    )
                else:
                    result = _identity(inst) or _regroup(inst, loop)
                if result:
                    replace_and_tidy(inst, result)
                    changed = True
    return changed


def _shares_divisor(division: Inst) -> bool:
    divisor = division.args[1]
    users = (user for user in divisor.users or () if user is not division)
    return any(user.op is ops.FDIV and user.args[1] is divisor for user in users)


def _divide(inst: Inst, reciprocal_is_shared: bool) -> Value | None:
    """`simplify` makes one instruction of the reciprocal of a root."""
    (x, y), one = inst.args, float_const(inst.type, 1.0)
    if isinstance(y, Const) and not 2.0**-126 <= abs(y.as_float) <= 2.0**126:
        return None
    if x is one or not (isinstance(y, Const) or made_by(y, ops.FSQRT) or reciprocal_is_shared):
        return None
    build = Builder.before(inst)
    return build.binary(ops.FMUL, x, build.binary(ops.FDIV, one, y))


def _identity(inst: Inst) -> Value | None:
    x, y = inst.args
    if isinstance(y, Const) and y.as_float == 0:
        return y if inst.op is ops.FMUL else x
    if x is y and inst.op is ops.FSUB:
        return float_const(inst.type, 0.0)
    root = made_by(x, ops.FSQRT)
    return root.args[0] if root and x is y and inst.op is ops.FMUL else None


def _regroup(inst: Inst, loop: Loop | None) -> Value | None:
    """(x op a) op b is x op (a op b), when a and b are constants or a loop's invariants."""
    op, build = inst.op, Builder.before(inst)
    if op is ops.FSUB:
        return None
    if (inner := with_constant(inst.args[0], op)) and isinstance(inst.args[1], Const):
        joined = build.binary(op, inner[1], inst.args[1])
        is_usable = isinstance(joined, Const) and math.isfinite(joined.as_float) and joined.as_float
        return build.binary(op, inner[0], joined) if is_usable else None
    for part, b in (inst.args, inst.args[::-1]) if loop else ():
        if loop and (step := made_by(part, op)) and is_single_use(step) and is_invariant(b, loop):
            for x, a in (step.args, step.args[::-1]):
                if is_invariant(a, loop) and not is_invariant(x, loop):
                    return build.binary(op, x, build.binary(op, a, b))
    return None
