"""Removes jumps: through empty blocks, between blocks that are one, to bare returns and out of short arms."""

from functools import cache

from toolchain.backend.mir.code import MBlock, MFunction
from toolchain.backend.mir.effects import PURE
from toolchain.backend.mir.liveness import live_in
from toolchain.backend.mir.pseudo import JUMP, RETURN
from toolchain.support.graphs import postorder
from toolchain.target.instruction import Instruction
from toolchain.target.registers import mask_of

_EVEN_ODDS = 0.45  # or nearly


def may_skip_slot(function: MFunction, branch: Instruction) -> bool:
    """Whether this branch, or its inverse, has a twin without a delay slot."""
    inverse = function.machine.instructions[branch.inverse or branch.name]
    return bool(branch.slotless_twin or inverse.slotless_twin)


def fold(function: MFunction) -> bool:
    """Also drops the blocks that nothing reaches, and leaves the others in reverse postorder."""
    count = len(function.blocks)
    through: dict[MBlock, MBlock] = {}
    for block in function.blocks:
        block.targets = [_destination(target, through) for target in block.targets]
    function.blocks = _reachable(function.blocks[0])

    preds = function.predecessors()
    merged = set()
    for block in function.blocks:
        while block not in merged and block.end.op is JUMP and len(preds[after := block.targets[0]]) == 1:
            if after is block:
                break
            merged.add(after)
            block.insts += after.insts
            block.take_end_of(after)
    function.blocks = [block for block in function.blocks if block not in merged]
    return len(function.blocks) < count


def _destination(block: MBlock, through: dict[MBlock, MBlock]) -> MBlock:
    passed: dict[MBlock, None] = {}
    while block.end.op is JUMP and not block.insts and block not in passed:
        passed[block] = None
        block = through.get(block, block.targets[0])
    through.update(dict.fromkeys(passed, block))
    return block


def _reachable(entry: MBlock) -> list[MBlock]:
    return postorder([entry], lambda block: block.targets)[::-1]


def duplicate_returns(function: MFunction) -> bool:
    """A jump to a bare return becomes a return, whose delay slot the block can then fill."""
    changed = False
    for block in function.blocks:
        if block.end.op is JUMP and (tail := block.targets[0]).end.op is RETURN and not tail.insts:
            block.take_end_of(tail)
            changed = True
    function.blocks = _reachable(function.blocks[0])
    return changed


def absorb_arms(function: MFunction) -> bool:
    """An arm of one instruction, which the other can ignore, becomes the delay slot and needs no jump."""
    preds, live = function.predecessors(), cache(lambda: live_in(function))

    def is_absorbable(arm: MBlock, other: MBlock) -> bool:
        if len(arm.insts) != 1 or arm.end.op is not JUMP or len(preds[arm]) != 1 or arm.targets[0] is other:
            return False
        return arm.insts[0].effect == PURE and not live()[other] & mask_of(arm.insts[0].defs)

    changed = False
    for block in function.blocks:
        if not block.is_conditional or block.slot:
            continue
        arms = [arm for arm, other in (block.targets, block.targets[::-1]) if is_absorbable(arm, other)]
        if not arms:
            continue
        arm = max(arms, key=block.edge_frequency)
        # Where the branch could do without a slot, the arm's instruction costs the other path a cycle.
        is_likely = block.edge_frequency(arm) > _EVEN_ODDS * block.frequency
        if is_likely or not may_skip_slot(function, block.end.op):
            block.slot = arm.insts.pop()
            changed = True
    if changed:
        fold(function)
    return changed
