"""Which physical registers are live into each block, as masks."""

from toolchain.backend.mir.code import MBlock, MFunction
from toolchain.target.registers import STACK_POINTER, ZERO, mask_of


def live_in(function: MFunction) -> dict[MBlock, int]:
    """The function has its frame, so it is known what the caller expects to find as it left it."""
    always = mask_of((ZERO, STACK_POINTER, function.base))
    live, untouched = {}, {}
    for block in function.blocks:
        read = ~function.clobbers if block.end.op.flow == "return" else 0
        written = 0
        for inst in filter(None, (block.slot, block.end, *reversed(block.insts))):
            destroyed = mask_of(inst.defs) | (0 if inst is block.end else inst.clobbers)
            read = read & ~destroyed | mask_of(inst.uses)
            written |= destroyed
        live[block], untouched[block] = read | always, ~written

    preds = function.predecessors()
    pending = dict.fromkeys(function.blocks)
    while pending:
        block, _ = pending.popitem()
        for pred in preds[block]:
            grown = live[pred] | live[block] & untouched[pred]
            if grown != live[pred]:
                live[pred] = grown
                pending[pred] = None
    return live
