"""Removes jumps: through empty blocks, between blocks that are one, and by copying small targets."""

from toolchain.backend.machine import JUMP, PURE, RETURN, TABLE, MBlock, MFunction
from toolchain.support.graphs import postorder

# The branches that have an opposite.
OPPOSITE = {
    a: b
    for pair in (("beqid", "bneid"), ("bltid", "bgeid"), ("bleid", "bgtid"))
    for a, b in (pair, pair[::-1])
}
_MOST_COPIED = 6
_EVEN_ODDS = 0.45  # or nearly
_RARELY = 0.02


def invert(block: MBlock) -> None:
    block.end.op = OPPOSITE[block.end.op]
    block.targets.reverse()
    block.chance = 1 - block.chance


def fold_branches(function: MFunction) -> None:
    """Also drops the blocks that nothing reaches, and leaves the others in reverse postorder."""
    through: dict[MBlock, MBlock] = {}
    for block in function.blocks:
        block.targets = [_destination(target, through) for target in block.targets]
    function.blocks = _reachable(function.blocks[0])

    preds = function.predecessors()
    merged = set()
    for block in function.blocks:
        while block not in merged and block.end.op == JUMP and len(preds[after := block.targets[0]]) == 1:
            if after is block:
                break
            merged.add(after)
            block.insts += after.insts
            block.end, block.slot, block.targets, block.chance = (
                after.end,
                after.slot,
                after.targets,
                after.chance,
            )
    function.blocks = [block for block in function.blocks if block not in merged]


def _destination(block: MBlock, through: dict[MBlock, MBlock]) -> MBlock:
    passed: dict[MBlock, None] = {}
    while block.end.op == JUMP and not block.insts and block not in passed:
        passed[block] = None
        block = through.get(block, block.targets[0])
    through.update(dict.fromkeys(passed, block))
    return block


def _reachable(entry: MBlock) -> list[MBlock]:
    return postorder([entry], lambda block: block.targets)[::-1]


def duplicate_returns(function: MFunction) -> None:
    """A jump to a bare return becomes a return, whose delay slot the block can then fill."""
    for block in function.blocks:
        if block.end.op == JUMP and (tail := block.targets[0]).end.op == RETURN and not tail.insts:
            block.end, block.targets = tail.end.copy(), []
    function.blocks = _reachable(function.blocks[0])


def absorb_short_arms(function: MFunction, live: dict[MBlock, int]) -> bool:
    """An arm of one instruction, which the other can ignore, becomes the delay slot and needs no jump."""
    preds = function.predecessors()
    changed = False
    for block in function.blocks:
        if not block.is_conditional or block.slot:
            continue
        arms = [
            (arm, other)
            for arm, other in (block.targets, block.targets[::-1])
            if len(arm.insts) == 1
            and arm.end.op == JUMP
            and len(preds[arm]) == 1
            and arm.insts[0].effect == PURE
            and arm.targets[0] is not other
            and not live[other] >> arm.insts[0].defs[0] & 1
        ]
        if arms:
            arm, _ = max(arms, key=lambda pair: block.edge_frequency(pair[0]))
            # A branch on a true value needs no slot, so there the arm's instruction costs the other path one.
            if (
                block.end.op not in ("beqid", "bneid")
                or block.edge_frequency(arm) > _EVEN_ODDS * block.frequency
            ):
                block.slot = arm.insts.pop()
                changed = True
    return changed


def duplicate_tails(function: MFunction) -> bool:
    """Replace each jump that layout left, to a small block that ends in a branch or a return, by a copy."""
    changed = False
    for block, following in zip(function.blocks, [*function.blocks[1:], None], strict=True):
        if block.end.op != JUMP or (tail := block.targets[0]) is following or block.frequency < _RARELY:
            continue
        if len(tail.insts) > _MOST_COPIED or tail.end.op == TABLE or tail is block:
            continue
        block.insts += [inst.copy() for inst in tail.insts]
        block.end, block.slot = tail.end.copy(), tail.slot and tail.slot.copy()
        block.targets, block.chance = list(tail.targets), tail.chance
        tail.frequency = max(tail.frequency - block.frequency, tail.frequency / 100)
        changed = True
    return changed
