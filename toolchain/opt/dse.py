"""Dead store elimination: writes to a slot that is never read, and those covered before any read."""

from toolchain.analysis.addresses import uses_through
from toolchain.analysis.aliases import Aliases, Location, location_of
from toolchain.analysis.threads import is_observable
from toolchain.edit.rewiring import erase_with_operands
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const

_TABLE_SIZE = 32


def run(function: Function) -> bool:
    slots = [inst for inst in function.entry.insts if inst.op is ops.ALLOCA]
    dead = [write for slot in slots for write in _unread_writes(slot)]
    aliases = Aliases(function)
    for block in function.blocks:
        dead += _covered_writes(block, aliases, slots)
    for write in dict.fromkeys(dead):
        erase_with_operands(write)
    return bool(dead)


def _unread_writes(slot: Inst) -> list[Inst]:
    writes = []
    for user, pointer, _ in uses_through(slot):
        if user.op.effect != "writes" or user.is_volatile or user.args[1] is pointer:
            return []
        writes.append(user)
    return writes


def _covered_writes(block: Block, aliases: Aliases, slots: list[Inst]) -> list[Inst]:
    """Walks backward, with the places whose contents nothing can see from here on."""
    end = block.terminator
    unseen: list[tuple[Location, Inst]] = []  # each with what covers it
    if end.op is ops.RETURN:
        unseen = [(Location(slot, 0, slot.allocation.size, slot), end) for slot in slots[:_TABLE_SIZE]]
    dead = []
    for inst in reversed(block.insts):
        op = inst.op
        if op.is_pure:
            continue
        if op.effect == "writes" and not is_observable(inst):
            place = location_of(inst)
            if cover := next((write for each, write in unseen if _covers(each, place)), None):
                dead.append(inst)
                if block.marks:
                    from toolchain.edit.marks import note_late_store

                    note_late_store(inst, cover)
                continue
            if op in ops.STORES or isinstance(inst.args[2], Const):
                unseen = [*unseen[-_TABLE_SIZE:], (place, inst)]
        if unseen:
            unseen = [each for each in unseen if not aliases.may_read(inst, each[0])]
    return dead


def _covers(outer: Location, inner: Location) -> bool:
    return outer.base is inner.base and outer.start <= inner.start and inner.end <= outer.end
