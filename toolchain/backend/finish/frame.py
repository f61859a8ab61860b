"""Lays out the stack frame, and adds the prologue and the epilogues.

From the stack pointer up: an unused word and the outgoing arguments if there are any, then the stack objects.
"""

from toolchain.backend.convention import FRAME_POINTER, SCRATCH
from toolchain.backend.mir.code import MFunction, MInst, StackObject
from toolchain.backend.mir.effects import IMMOVABLE
from toolchain.backend.regalloc.moves import move
from toolchain.support.integers import align_up
from toolchain.support.source import Position
from toolchain.target.registers import ARGUMENT_AREA, STACK_ALIGNMENT, STACK_POINTER, mask_of, registers_in


def run(function: MFunction) -> bool:
    """Saves the caller's registers that the function destroys, and notes which others it does."""
    written = _written(function) & ~function.intact
    saved = {
        each: function.new_slot(function.is_vector(each))
        for each in registers_in(written & function.callee_saved)
    }
    function.clobbers = written & ~function.callee_saved | mask_of(SCRATCH)
    _lay_out(function)

    is_dynamic = function.base == FRAME_POINTER
    base, function.base = function.base, STACK_POINTER  # the saves happen while the two are equal
    function.blocks[0].insts[:0] = _prologue(function, saved, is_dynamic)
    for block in function.blocks:
        if block.end.op.flow == "return":
            block.insts += _epilogue(function, saved, is_dynamic, block.end.position)
    function.base = base
    return bool(function.frame_size)


def _prologue(function: MFunction, saved: dict[int, StackObject], is_dynamic: bool) -> list[MInst]:
    position = function.source.position
    insts = _move_stack(function, -function.frame_size, position)
    for register, slot in saved.items():
        insts += move(function, slot, register, position)
    if is_dynamic:
        insts.append(
            MInst(function.machine.roles.move, (FRAME_POINTER,), (STACK_POINTER,), 0, position, IMMOVABLE)
        )
    return insts


def _epilogue(
    function: MFunction, saved: dict[int, StackObject], is_dynamic: bool, position: Position | None
) -> list[MInst]:
    insts = []
    if is_dynamic:
        insts.append(
            MInst(function.machine.roles.move, (STACK_POINTER,), (FRAME_POINTER,), 0, position, IMMOVABLE)
        )
    for register, slot in saved.items():
        insts += move(function, register, slot, position)
    return insts + _move_stack(function, function.frame_size, position)


def _move_stack(function: MFunction, distance: int, position: Position | None) -> list[MInst]:
    add = function.machine.roles.add_immediate
    return [MInst(add, (STACK_POINTER,), (STACK_POINTER,), distance, position, IMMOVABLE)] if distance else []


def _written(function: MFunction) -> int:
    dests = {function.base}
    clobbers = 0
    for block in function.blocks:
        for inst in (*block.insts, block.end):
            dests.update(inst.defs)
            clobbers |= inst.clobbers
    return mask_of(dests) | clobbers


def _lay_out(function: MFunction) -> None:
    # Offsets here are from the argument area, which is aligned; the word below it is a caller's to use.
    end = function.outgoing_size
    function.allocated.offset = ARGUMENT_AREA + align_up(end, STACK_ALIGNMENT)
    if function.base == FRAME_POINTER:
        end = align_up(end, STACK_ALIGNMENT)
    elif not end:
        end = -ARGUMENT_AREA
    for each in sorted(function.objects, key=lambda each: each.align):
        start = align_up(end, each.align)
        each.offset = ARGUMENT_AREA + start
        end = start + each.size
    function.frame_size = align_up(ARGUMENT_AREA + end, STACK_ALIGNMENT)
    for word, each in function.incoming.items():
        each.offset = function.frame_size + ARGUMENT_AREA + 4 * word
