"""Orders the blocks, after Pettis and Hansen: the edges that save most by falling through are chained first.

A taken branch costs nothing here, so all that layout can save is jumps, and one branch's delay slot.
"""

from itertools import zip_longest

from toolchain.backend.finish import branches
from toolchain.backend.mir.code import UNDEFINED, MBlock, MFunction, MInst
from toolchain.backend.mir.pseudo import ASM, JUMP, TABLE

_SLOT_WASTE = 0.25  # the cycles that a delay slot wastes, on average
_MOST_COPIED = 6
_MOST_COPIED_IN_LOOP = 24
_RARELY = 0.02
_USUALLY = 0.85
_OFTEN = 2


def run(function: MFunction) -> bool:
    entry = function.blocks[0]
    edges = [(gain, block, target) for block in function.blocks for gain, target in _gains(function, block)]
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
    changed, function.blocks = order != function.blocks, order

    for block, after in _with_next(function):
        if block.end.op.inverse and _had_better_invert(block, after):
            _invert(function, block)
            changed = True
    return changed


def duplicate_tails(function: MFunction) -> bool:
    """Replace each jump that layout left, to a small block that ends in a branch or a return, by a copy."""
    changed = False
    for block, after in _with_next(function):
        if block.end.op is not JUMP or (tail := block.targets[0]) is after or block.frequency < _RARELY:
            continue
        if len(tail.insts) > _most_copied(block, tail) or tail.end.op is TABLE or tail is block:
            continue
        if any(inst.op is ASM for inst in tail.insts):  # which may define a label
            continue
        block.insts += [inst.copy() for inst in tail.insts]
        block.take_end_of(tail)
        tail.frequency = max(tail.frequency - block.frequency, tail.frequency / 100)
        changed = True
    if changed:
        branches.fold(function)
        run(function)
    return changed


def _most_copied(block: MBlock, tail: MBlock) -> int:
    """The copy still needs a jump to one of its targets, so more is worth copying if that one is rare."""
    is_skewed = tail.is_conditional and not 1 - _USUALLY < tail.chance < _USUALLY
    return _MOST_COPIED_IN_LOOP if is_skewed and block.frequency >= _OFTEN else _MOST_COPIED


def invert_tests(function: MFunction) -> bool:
    """Some branches have no inverse. With an empty slot, a comparison and a slotless branch cost no more."""
    machine = function.machine
    changed = False
    for block, after in _with_next(function):
        end = block.end
        if end.op.inverse_test and not block.slot and _had_better_invert(block, after):
            # By now a delay slot may have made even a scratch register live here. This one never is.
            test = machine.instructions[end.op.inverse_test]
            block.insts.append(MInst(test, (UNDEFINED,), end.uses[::-1], position=end.position))
            end.op, end.uses = machine.roles.branch_if_true, (UNDEFINED,)
            _swap_targets(block)
            changed = True
    return changed


def _with_next(function: MFunction) -> list[tuple[MBlock, MBlock | None]]:
    return list(zip_longest(function.blocks, function.blocks[1:]))


def _had_better_invert(block: MBlock, after: MBlock | None) -> bool:
    """With neither target next, the jump goes on the colder edge."""
    taken, not_taken = block.targets
    return after is not not_taken and (after is taken or block.chance < 0.5)


def _invert(function: MFunction, block: MBlock) -> None:
    assert block.end.op.inverse
    block.end.op = function.machine.instructions[block.end.op.inverse]
    _swap_targets(block)


def _swap_targets(block: MBlock) -> None:
    block.targets.reverse()
    block.chance = 1 - block.chance


def _gains(function: MFunction, block: MBlock) -> list[tuple[float, MBlock]]:
    if block.end.op is JUMP:
        return [(block.frequency, block.targets[0])]
    if not block.is_conditional:
        return []
    branch, (taken, other) = block.end.op, block.targets
    if not branch.inverse:
        # Inverted, it spares a jump at the price of its slot.
        inverted = 0 if block.slot else block.edge_frequency(other) - block.frequency * (1 - _SLOT_WASTE)
        gains = [(block.edge_frequency(other), other), (inverted, taken)]
        return gains if inverted > 0 else gains[:1]
    inverse = function.machine.instructions[branch.inverse]
    jump = block.frequency * min(block.chance, 1 - block.chance)
    slot = 0 if block.slot else block.frequency * _SLOT_WASTE
    return [
        (jump + slot * bool(branch.slotless_twin), other),
        (jump + slot * bool(inverse.slotless_twin), taken),
    ]
