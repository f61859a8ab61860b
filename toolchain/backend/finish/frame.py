"""Lays out the stack frame, and adds the prologue and the epilogues.

From the stack pointer up: an unused word and the outgoing arguments if there are any, then the stack objects.
"""

from toolchain.backend.convention import FRAME_POINTER
from toolchain.backend.machine import CALL, IMMOVABLE, RETURN, TAIL_CALL, MFunction, MInst
from toolchain.backend.regalloc.moves import move
from toolchain.support.integers import align_up
from toolchain.target.registers import ARGUMENT_AREA, STACK_ALIGNMENT, STACK_POINTER, mask_of, registers_in


def build_frame(function: MFunction, preserved: int) -> int:
    """Saves what it destroys of `preserved`, and returns the mask of the registers left destroyed."""
    written = _written(function) & ~function.intact
    saved = {register: function.new_object(4) for register in registers_in(written & preserved)}
    _lay_out(function)

    dynamic = function.base == FRAME_POINTER
    base, function.base = function.base, STACK_POINTER  # the saves happen while the two are equal
    position = function.source.position
    size = function.frame_size
    prologue = [MInst("ADDI", (STACK_POINTER,), (STACK_POINTER,), -size, IMMOVABLE, position)] if size else []
    for register, slot in saved.items():
        prologue += move(function, slot, register, position)
    if dynamic:
        prologue.append(MInst("MOV", (FRAME_POINTER,), (STACK_POINTER,), 0, IMMOVABLE, position))
    function.blocks[0].insts[:0] = prologue

    for block in function.blocks:
        if block.end.op in (RETURN, TAIL_CALL):
            position = block.end.position
            if dynamic:
                block.insts.append(MInst("MOV", (STACK_POINTER,), (FRAME_POINTER,), 0, IMMOVABLE, position))
            for register, slot in saved.items():
                block.insts += move(function, register, slot, position)
            if size:
                block.insts.append(
                    MInst("ADDI", (STACK_POINTER,), (STACK_POINTER,), size, IMMOVABLE, position)
                )
    function.base = base
    return written & ~preserved


def _written(function: MFunction) -> int:
    dests = {function.base}
    clobbers = 0
    for block in function.blocks:
        for inst in (*block.insts, block.end):
            dests.update(inst.defs)
            if inst.op in (CALL, TAIL_CALL):
                clobbers |= inst.imm.clobbers
    return mask_of(list(dests)) | clobbers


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
