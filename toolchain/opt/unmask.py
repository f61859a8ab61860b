"""Lets each user of a mask or an extension go round it, if it changes no bit that matters there."""

from toolchain.analysis.demanded_bits import DemandedBits
from toolchain.analysis.patterns import made_by, with_constant
from toolchain.edit.rewiring import erase_unused, reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import IntType
from toolchain.ir.values import Const, Value
from toolchain.support.integers import mask

_MASKING = frozenset({ops.AND, ops.ASHR, ops.SEXT})


def run(function: Function) -> bool:
    order = reachable_flow(function).dominators.order
    masks = [inst for block in order for inst in block.insts if inst.op in _MASKING and _unmasked(inst)]
    demanded = DemandedBits(masks)
    changed: list[Inst] = []
    for inst in reversed(masks):
        source, kept = _unmasked(inst) or (inst, 0)
        for user in list(inst.users) if kept else ():
            if not demanded.by(user, inst) & ~kept:
                user.set_args(source if arg is inst else arg for arg in user.args)
                changed.append(user)
    if function.module.options.debug:
        _note_changes(changed, demanded)
    erase_unused(masks)
    return bool(changed)


def _note_changes(users: list[Inst], demanded: DemandedBits) -> None:
    """The bits that nothing needs may now differ, in these and in what is made from them."""
    pending, seen = list(users), set()
    while pending:
        inst = pending.pop()
        if inst not in seen and not demanded.has_all(inst):
            seen.add(inst)
            inst.note_change()
            pending += inst.users


def _unmasked(inst: Inst) -> tuple[Value, int] | None:
    """A value that it is made from, and the bits in which the two agree."""
    value, last = inst.args[0], inst.args[-1]
    if inst.op is ops.SEXT:
        narrowed = made_by(value, ops.TRUNC)
        is_round_trip = narrowed and narrowed.args[0].type is inst.type and isinstance(inst.type, IntType)
        return (narrowed.args[0], mask(value.type.bits)) if narrowed and is_round_trip else None
    if not isinstance(last, Const):
        return None
    if inst.op is ops.AND:
        return value, last.bits
    raised = with_constant(value, ops.SHL)
    return (raised[0], mask(inst.type.bits) >> last.bits) if raised and raised[1] is last else None
