"""Identities of integer sums, products and quotients."""

from toolchain.analysis.patterns import as_multiple, is_single_use, made_by, with_constant
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Options
from toolchain.ir.values import Const, Undef, Value, const
from toolchain.opt.rules.rewriting import Rule, become, binary
from toolchain.support.integers import exact_log2


def _add(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if isinstance(y, Const):
        if not y.bits:
            return x
        if inner := with_constant(x, ops.ADD):
            return become(inst, ops.ADD, inner[0], inner[1].bits + y.bits)
        if (sub := made_by(x, ops.SUB)) and isinstance(sub.args[0], Const):
            return become(inst, ops.SUB, const(x.type, sub.args[0].bits + y.bits), sub.args[1])
        return None
    for a, b in ((x, y), (y, x)):
        if isinstance(b, Inst) and b.op is ops.SUB:
            if b.args[1] is a:
                return b.args[0]
            if b.args[0] is const(a.type, 0):
                return become(inst, ops.SUB, a, b.args[1])
    return y if isinstance(y, Undef) else None


def _sub(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if x is y:
        return const(x.type, 0)
    if isinstance(y, Const):
        return become(inst, ops.ADD, x, -y.bits)
    if (add := made_by(x, ops.ADD)) and y in add.args:
        return add.args[add.args[0] is y]
    if add := made_by(y, ops.ADD):
        if x in add.args:
            return become(inst, ops.SUB, const(x.type, 0), add.args[add.args[0] is x])
        if isinstance(x, Const) and isinstance(add.args[1], Const):
            return become(inst, ops.SUB, const(x.type, x.bits - add.args[1].bits), add.args[0])
    if sub := made_by(y, ops.SUB):
        if sub.args[0] is x:
            return sub.args[1]
        if sub.args[0] is const(x.type, 0):
            return become(inst, ops.ADD, x, sub.args[1])
        if x is const(x.type, 0):
            return become(inst, ops.SUB, sub.args[1], sub.args[0])
    return _pointer_difference(x, y)


def _pointer_difference(x: Value, y: Value) -> Value | None:
    """(p + n) - p is n."""
    left, right = made_by(x, ops.PTRTOINT), made_by(y, ops.PTRTOINT)
    if left and right and x.type.bits == 32 and (step := made_by(left.args[0], ops.PTRADD)):
        return step.args[1] if step.args[0] is right.args[0] else None
    return None


def _mul(inst: Inst, options: Options) -> Value | None:
    x, y = inst.args
    if not isinstance(y, Const):
        return const(x.type, 0) if isinstance(y, Undef) else None
    if y.bits <= 1:
        return x if y.bits else y
    if y.signed == -1:
        return become(inst, ops.SUB, const(x.type, 0), x)
    if inner := as_multiple(x):
        return become(inst, ops.MUL, inner[0], inner[1] * y.bits)
    shift = exact_log2(y.bits)
    if shift and (options.features.barrel_shift or x.type.bits > 32):
        return become(inst, ops.SHL, x, shift)
    return distribute_over_offset(inst)


def distribute_over_offset(inst: Inst) -> Value | None:
    """(x + c) * k is x * k + c * k. In an address, the constant then costs nothing."""
    offset, scale = with_constant(inst.args[0], ops.ADD), as_multiple(inst)
    if offset and scale and all(user.op is ops.PTRADD for user in inst.users):
        return become(
            inst, ops.ADD, binary(inst, inst.op, offset[0], inst.args[1]), offset[1].bits * scale[1]
        )
    return None


def _divide(inst: Inst, _: Options) -> Value | None:
    x, y = inst.args
    if not isinstance(y, Const):
        return None
    is_signed, is_quotient = inst.op in (ops.SDIV, ops.SREM), inst.op in (ops.SDIV, ops.UDIV)
    if is_signed and y.signed == -1:
        return become(inst, ops.SUB, const(x.type, 0), x) if is_quotient else const(x.type, 0)
    if y.bits == 1:
        return x if is_quotient else const(x.type, 0)
    if not is_signed and (shift := exact_log2(y.bits)):
        return become(inst, ops.LSHR, x, shift) if is_quotient else become(inst, ops.AND, x, y.bits - 1)
    inner = with_constant(x, inst.op)
    if inner and is_quotient and is_single_use(x) and 0 < inner[1].bits * y.bits < 1 << (x.type.bits - 1):
        return become(inst, inst.op, inner[0], inner[1].bits * y.bits)
    return None


RULES: dict[ops.Op, Rule] = {
    ops.ADD: _add,
    ops.SUB: _sub,
    ops.MUL: _mul,
    **dict.fromkeys((ops.SDIV, ops.UDIV, ops.SREM, ops.UREM), _divide),
}
