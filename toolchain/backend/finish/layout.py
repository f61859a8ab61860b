"""Orders the blocks, after Pettis and Hansen: the edges that save most by falling through are chained first.

A taken branch costs nothing here, so all that layout can save is jumps, and the delay slot that BNZ lacks.
"""

from toolchain.backend.convention import SCRATCH
from toolchain.backend.finish.branches import OPPOSITE, invert
from toolchain.backend.machine import JUMP, MBlock, MFunction, MInst

_SLOT_WASTE = 0.25  # the cycles that a delay slot wastes, on average
_FAILS = {"BLT": "LE", "BET": "NE"}  # with the operands exchanged


def lay_out(function: MFunction) -> None:
    entry = function.blocks[0]
    edges = [(gain, block, target) for block in function.blocks for gain, target in _gains(block)]
    following: dict[MBlock, MBlock] = {}
    # The two ends of each chain know each other.
    head_of = {block: block for block in function.blocks}
    tail_of = dict(head_of)
    for _, block, target in sorted(edges, key=lambda edge: -edge[0]):
        if block in head_of and target in tail_of and target is not entry and head_of[block] is not target:
            following[block] = target
            head, tail = head_of.pop(block), tail_of.pop(target)
            head_of[tail], tail_of[head] = head, tail

    order = []
    for head in function.blocks:
        link = head if head in tail_of else None
        while link:
            order.append(link)
            link = following.get(link)
    function.blocks = order

    for block, after in zip(order, [*order[1:], None], strict=True):
        if block.end.op not in OPPOSITE or after is block.targets[1]:
            continue
        # With neither target next, the jump goes on the colder edge.
        if after is block.targets[0] or block.chance < 0.5:
            invert(block)


def invert_comparisons(function: MFunction) -> None:
    """BLT and BET have no opposite. But where the slot is empty, a comparison and BNZ cost no more."""
    for block, after in zip(function.blocks, [*function.blocks[1:], None], strict=True):
        end = block.end
        if end.op not in _FAILS or block.slot or after is block.targets[1]:
            continue
        if after is block.targets[0] or block.chance < 0.5:
            block.insts.append(MInst(_FAILS[end.op], SCRATCH[:1], end.uses[::-1], position=end.position))
            end.op, end.uses = "beqid", SCRATCH[:1]
            invert(block)


def _gains(block: MBlock) -> list[tuple[float, MBlock]]:
    if block.end.op == JUMP:
        return [(block.frequency, block.targets[0])]
    if not block.is_conditional:
        return []
    taken, other = block.targets
    if block.end.op not in OPPOSITE:
        # Inverted, it spares a jump at the price of its slot.
        inverted = 0 if block.slot else block.edge_frequency(other) - block.frequency * (1 - _SLOT_WASTE)
        gains = [(block.edge_frequency(other), other), (inverted, taken)]
        return gains if inverted > 0 else gains[:1]
    jump = block.frequency * min(block.chance, 1 - block.chance)
    slot = 0 if block.slot else block.frequency * _SLOT_WASTE
    return [
        (jump + slot * (block.end.op == "bneid"), other),
        (jump + slot * (block.end.op == "beqid"), taken),
    ]
