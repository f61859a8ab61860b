"""Finds an instruction for a branch's delay slot among the blocks that only that branch leads to.

Each path from the branch must either reach the instruction, in an arm or where arms rejoin, or be able to
ignore it. Several arms may each have a copy of it.
"""

from typing import NamedTuple

from toolchain.backend.finish.reordering import Footprint
from toolchain.backend.mir.code import MBlock, MFunction, MInst
from toolchain.backend.mir.effects import WRITES_LOCAL
from toolchain.target.registers import mask_of

REACH = 12  # instructions, in each block
_MOST_BLOCKS = 6

Copies = dict[MBlock, MInst]


class Hoist(NamedTuple):
    chance: float  # that it is wanted
    copies: Copies
    passed: list[MBlock]  # those that its result will be live into


def best_hoist(
    function: MFunction, start: MBlock, pending: int, entries: dict[MBlock, int], live: dict[MBlock, int]
) -> Hoist | None:
    """`pending` has the registers that it must not wait for, and `entries` each block's count of preds."""
    chances, candidates = _explore(start, pending, entries)
    best = None
    for copies in candidates:
        chance = sum(chances[block] for block in copies)
        if best and chance <= best.chance:
            continue
        passed = _leading_to(copies, list(chances))
        ways = [start, *(block for block in passed if block not in copies)]
        others = [target for block in ways for target in block.targets if target not in passed]
        inst = next(iter(copies.values()))
        is_harmless = function.may_speculate(inst) and not inst.op.is_divide
        if not others or (is_harmless and not any(live[each] & mask_of(inst.defs) for each in others)):
            best = Hoist(chance, copies, passed)
    return best


def _explore(
    start: MBlock, pending: int, entries: dict[MBlock, int]
) -> tuple[dict[MBlock, float], list[Copies]]:
    """The chance of each block, in topological order, and the instructions that nothing above holds back."""
    chances: dict[MBlock, float] = {}
    candidates: dict[object, Copies] = {}
    arrivals: dict[MBlock, list[tuple[float, Footprint]]] = {}
    leaving = [(start, 1.0, Footprint(written=pending))]
    for block, chance, before in leaving:
        for target in dict.fromkeys(block.targets):
            ways_in = arrivals.setdefault(target, [])
            ways_in.append((chance * block.edge_chance(target), before))
            if len(ways_in) != entries[target] or target is start or len(chances) == _MOST_BLOCKS:
                continue
            chances[target], passed = 0.0, Footprint()
            for share, footprint in ways_in:
                chances[target] += share
                passed = passed.joined(footprint)
            for inst in target.insts[:REACH]:
                if inst.effect <= WRITES_LOCAL and passed.lets_pass(inst):
                    key = inst.op, inst.imm, inst.effect, *inst.defs, *inst.uses
                    candidates.setdefault(key, {}).setdefault(target, inst)
                passed = passed.after(inst)
            if len(target.insts) <= REACH and len(target.targets) <= 2:
                passed = passed.joined(Footprint(read=mask_of(target.end.uses)))
                passed = passed.after(target.slot) if target.slot else passed
                leaving.append((target, chances[target], passed))
    return chances, list(candidates.values())


def _leading_to(copies: Copies, region: list[MBlock]) -> list[MBlock]:
    found: list[MBlock] = []
    for block in reversed(region):
        if block in copies or any(target in found for target in block.targets):
            found.append(block)
    return found
