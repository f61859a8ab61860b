"""Turns a local table that is filled with constants, and then only read, into a constant of the module.

It does not matter whether the filling comes first on every path: before it, the table's bytes are undefined.
"""

from toolchain.analysis.addresses import split_offset, uses_through
from toolchain.edit.rewiring import erase_with_operands
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function, Variable
from toolchain.ir.values import Const, Constant

# A new constant takes room in the local store for the whole run, which the slot did not.
_LARGEST_MADE = 1024


def run(function: Function) -> bool:
    changed = False
    for slot in [inst for inst in function.entry.insts if inst.op is ops.ALLOCA]:
        writes = _filling(slot)
        if writes and (table := _copied_whole(slot, writes) or _made_from(slot, writes, function)):
            slot.replace_with(table)
            for write in writes:
                erase_with_operands(write)
            changed = True
    return changed


def _filling(slot: Inst) -> list[Inst] | None:
    """The slot's writes in order, if its address goes nowhere and no read comes between them."""
    writes: set[Inst] = set()
    is_read = False
    for user, pointer, _ in uses_through(slot):
        if user.op not in ops.MEMORY_ACCESSES or user.is_volatile:
            return None
        if user.op in ops.LOADS or (user.op in ops.BLOCK_WRITES and user.args[1] is pointer):
            is_read = True
        elif all(isinstance(arg, Constant) for arg in user.args[1:]):
            writes.add(user)
        else:
            return None
    if not writes or not is_read:
        return None
    # Grow the run both ways from any write, as far as the writes go.
    first = next(iter(writes))
    while first.prev and (first.prev in writes or first.prev.op.is_pure):
        first = first.prev
    ordered = []
    inst: Inst | None = first
    while inst and (inst in writes or inst.op.is_pure):
        if inst in writes:
            ordered.append(inst)
        inst = inst.next
    return ordered if len(ordered) == len(writes) else None


def _copied_whole(slot: Inst, writes: list[Inst]) -> Variable | None:
    """The constant that the slot is a copy of."""
    to, source, *size = writes[0].args
    if len(writes) > 1 or to is not slot or not size or not isinstance(source, Variable):
        return None
    fills = isinstance(size[0], Const) and size[0].bits == slot.allocation.size <= source.size
    return source if fills and source.readonly else None


def _made_from(slot: Inst, writes: list[Inst], function: Function) -> Variable | None:
    if slot.allocation.size > _LARGEST_MADE:
        return None
    data = bytearray(slot.allocation.size)
    for write in writes:
        base, start = split_offset(write.args[0])
        written = _bytes_written(write)
        if base is not slot or written is None or not 0 <= start <= len(data) - len(written):
            return None
        data[start : start + len(written)] = written
    module = function.module
    name = module.unused_name(f"{function.name}.{slot.allocation.name or 'table'}")
    table = Variable(name, len(data), slot.allocation.align, "internal")
    table.readonly, table.contents = True, [(0, bytes(data))]
    module.add(table)
    return table


def _bytes_written(write: Inst) -> bytes | None:
    source, size = write.args[1], write.args[-1]
    if write.op is ops.STORE:
        return source.bits.to_bytes(source.type.size, "little") if isinstance(source, Const) else None
    if write.op is ops.MEMSET and isinstance(source, Const) and isinstance(size, Const):
        return bytes([source.bits & 0xFF]) * size.bits if size.bits <= _LARGEST_MADE else None
    return None
