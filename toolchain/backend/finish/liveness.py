"""Which physical registers are live into each block, as masks."""

from toolchain.backend.machine import CALL, RETURN, TAIL_CALL, MBlock, MFunction, MInst
from toolchain.target.registers import STACK_POINTER, ZERO


def live_before(inst: MInst, live: int) -> int:
    if inst.op == CALL:
        live &= ~inst.imm.clobbers
    for dest in inst.defs:
        live &= ~(1 << dest)
    for use in inst.uses:
        live |= 1 << use
    return live


def live_in(function: MFunction, kept: int) -> dict[MBlock, int]:
    """`kept` are the registers that the caller expects to find as it left them."""
    reads, passes = {}, {}
    for block in function.blocks:
        read = kept if block.end.op in (RETURN, TAIL_CALL) else 0
        written = 0
        for inst in reversed((*block.insts, block.end, *filter(None, [block.slot]))):
            read = live_before(inst, read)
            written |= inst.imm.clobbers if inst.op == CALL else 0
            for dest in inst.defs:
                written |= 1 << dest
        reads[block], passes[block] = read | 1 << ZERO | 1 << STACK_POINTER | 1 << function.base, ~written

    live = dict(reads)
    preds = function.predecessors()
    pending = dict.fromkeys(function.blocks)
    while pending:
        block, _ = pending.popitem()
        for pred in preds[block]:
            grown = live[pred] | live[block] & passes[pred]
            if grown != live[pred]:
                live[pred] = grown
                pending[pred] = None
    return live
