"""Turns stack slots that are only ever loaded and stored whole into SSA values."""

from toolchain.edit.promotion import promote_accesses
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function


def run(function: Function) -> bool:
    reachable_flow(function)
    slots = [inst for inst in function.entry.insts if inst.op is ops.ALLOCA and _is_scalar(inst)]
    promote_accesses(function, [list(slot.users) for slot in slots], [(slot, 0) for slot in slots])
    for slot in slots:
        slot.erase()
    return bool(slots)


def _is_scalar(slot: Inst) -> bool:
    type_ = None
    for user in slot.users:
        value = user if user.op is ops.LOAD else user.args[1] if user.op is ops.STORE else slot
        if value is slot or user.is_volatile or (type_ and value.type is not type_):
            return False
        type_ = value.type
    return True
