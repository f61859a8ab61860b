"""Which registers are live into each block, as masks."""

from toolchain.backend.mir.code import MBlock, MFunction
from toolchain.target.registers import STACK_POINTER, ZERO, mask_of


def live_in(function: MFunction) -> dict[MBlock, int]:
    """Physical ones. The function has its frame, so it is known what the caller expects to be kept."""
    always = mask_of((ZERO, STACK_POINTER, function.base))
    reads, writes = {}, {}
    for block in function.blocks:
        read = ~function.clobbers if block.end.op.flow == "return" else 0
        written = 0
        insts = (block.end, *reversed(block.insts))
        for inst in (block.slot, *insts) if block.slot else insts:
            destroyed = 0 if inst is block.end else inst.clobbers
            for register in inst.defs:
                destroyed |= 1 << register
            read &= ~destroyed
            written |= destroyed
            for register in inst.uses:
                read |= 1 << register
        reads[block], writes[block] = read | always, written
    return solve_liveness(function, reads, writes)


def solve_liveness(
    function: MFunction, reads: dict[MBlock, int], writes: dict[MBlock, int]
) -> dict[MBlock, int]:
    """From what each block reads before it writes it, and what it writes."""
    live = dict(reads)
    preds = function.predecessors()
    pending = dict.fromkeys(function.blocks)
    while pending:
        block, _ = pending.popitem()
        for pred in preds[block]:
            grown = live[pred] | live[block] & ~writes[pred]
            if grown != live[pred]:
                live[pred] = grown
                pending[pred] = None
    return live
