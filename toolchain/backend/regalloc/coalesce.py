"""Joins the live ranges that a move connects, hottest first, so that the move vanishes."""

from toolchain.backend.mir.code import FIRST_VIRTUAL, MFunction
from toolchain.backend.mir.pseudo import TRANSFERS
from toolchain.backend.regalloc.ranges import Range


def coalesce(function: MFunction, ranges: dict[int, Range]) -> None:
    """Ranges that overlap stay apart, as do physical registers, and get hints instead."""
    moves = sorted(_moves(function), key=lambda move: -move[0])
    # After a second return, a variable must still hold what it did at the first.
    may_join = not function.returns_twice
    for _, a, b in moves:
        one, other = ranges.get(a), ranges.get(b)
        is_alike = (a in function.vectors) == (b in function.vectors)
        if may_join and is_alike and one and other and one is not other and not one.overlaps(other):
            if len(one.members) < len(other.members):
                one, other = other, one
            one.absorb(other)
            for member in other.members:
                ranges[member] = one
    for frequency, a, b in moves:
        for register, partner in ((a, b), (b, a)):
            if register in ranges and partner < FIRST_VIRTUAL:
                ranges[register].hints.append(partner)
            elif register in ranges and partner in function.literals:
                ranges[register].cost += frequency


def _moves(function: MFunction) -> list[tuple[float, int, int]]:
    moves = []
    for block in function.blocks:
        for phi in block.phis:
            moves += [(pred.edge_frequency(block), phi.dest, source) for pred, source in phi.sources.items()]
        for inst in (*block.insts, block.end):
            if inst.op is function.machine.roles.move:
                moves.append((block.frequency, inst.defs[0], inst.uses[0]))
            elif inst.op.ties:
                moves += [(block.frequency, inst.defs[a], inst.uses[b]) for a, b in inst.op.ties.items()]
            elif inst.op in TRANSFERS:
                pairs = zip([*inst.uses, *inst.defs], inst.fixed_uses + inst.fixed_defs, strict=True)
                moves += [(block.frequency, *pair) for pair in pairs]
    return moves
