"""Brings a loop and those inside it into the one form that the other parts know."""

from toolchain.analysis.loops import Loop, Loops
from toolchain.edit.rewiring import flow_with_preheaders, funnel, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function


def with_plain_latches(function: Function, member: Block) -> Loop:
    """The block's loop, once each loop in it has a preheader and one latch that only jumps back."""
    loops = flow_with_preheaders(function).loops
    outer = loops.innermost[member]
    for loop in [each for each in loops.inner_first if each.header in outer]:
        funnel(function, loop.latches, loop.header)
    return reachable_flow(function).loops.innermost[member]


def copy_escaping_values(loops: Loops, outer: Loop) -> dict[Inst, list[Loop]]:
    """Gives each value that outlives an inner loop a copy for those uses, with the loops that it outlives.

    Lanes leave such a loop at different times, so the copy must keep what each last computed.
    """
    copies: dict[Inst, list[Loop]] = {}
    for inst in [
        inst for block in outer.blocks if loops.innermost[block] is not outer for inst in block.insts
    ]:
        home = loops.innermost[inst.block]
        uses = [
            (user, index, place)
            for user in inst.users
            for index, arg in enumerate(user.args)
            if arg is inst and (place := user.blocks[index] if user.op is ops.PHI else user.block) not in home
        ]
        if not uses:
            continue
        copy = Builder.before(inst.block.terminator).emit(ops.FREEZE, inst.type, (inst,))
        copies[copy] = left = []
        loop: Loop | None = home
        while loop and loop is not outer and any(place not in loop for *_, place in uses):
            left.append(loop)
            loop = loop.parent
        for user, index, _ in uses:
            user.set_arg(index, copy)
    return copies
