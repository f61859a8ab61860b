"""Folds constants and applies the identities in `rules/` until none applies, erasing what falls unused.

It leaves the control-flow graph alone, and makes no operation that the machine lacks out of one that it has.
"""

from toolchain.edit.rewiring import erase_unused, reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.fold import fold
from toolchain.ir.module import Function, Options
from toolchain.ir.types import VectorType
from toolchain.ir.values import Const, Constant, Value
from toolchain.opt.rules import arithmetic, bitwise, casts, choices, comparisons, floats, memory
from toolchain.opt.rules.rewriting import Rule, become
from toolchain.target.machine import machine_for

_RULES: dict[ops.Op, Rule] = {
    **arithmetic.RULES, **bitwise.RULES, **casts.RULES, **choices.RULES,
    **comparisons.RULES, **floats.RULES, **memory.RULES,
}  # fmt: skip


def run(function: Function) -> bool:
    options = function.module.options
    order = reachable_flow(function).dominators.order
    # A stack without repeats. It starts with operands above their users, so most are visited once.
    work = dict.fromkeys([inst for block in reversed(order) for inst in reversed(block.insts)])
    changed = False
    while work:
        inst = work.popitem()[0]
        if not inst.users and inst.type.bits:
            erase_unused((inst,))
        if inst.prev is None and not inst.is_placed:
            continue
        before, operands = inst.prev, inst.args
        result = _simplify(inst, options)
        if result is None:
            continue
        changed = True
        work.update(dict.fromkeys(inst.users))
        made = inst if result is inst else inst.prev
        while made is not None and made is not before:
            work[made] = None
            made = made.prev
        if result is not inst:
            inst.replace_with(result)
        erase_unused(operands)
    return changed


def _simplify(inst: Inst, options: Options) -> Value | None:
    op, args = inst.op, inst.args
    if args and args[0].users is None and op.shape != "special":
        if isinstance(args[0], Const) and (folded := fold(op, inst.type, args)):
            return folded
        if (op.commutative or op in ops.SWAPPED) and _rank(args[0]) > _rank(args[1]):
            return become(inst, ops.SWAPPED.get(op, op), args[1], args[0])
    if op is ops.GET_LANE or (isinstance(inst.type, VectorType) and op is not ops.PHI):
        return _simplify_lanes(inst, options)
    rule = _RULES.get(op)
    return rule and rule(inst, options)


def _simplify_lanes(inst: Inst, options: Options) -> Value | None:
    if not machine_for(options.features).keeps_vectors:
        return None
    from toolchain.opt.rules import lanes

    return lanes.simplify(inst)


def _rank(value: Value) -> int:
    """Numbers go furthest to the right."""
    return isinstance(value, Constant) + isinstance(value, Const)
