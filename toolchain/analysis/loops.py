"""Natural loops and their nesting. A cycle with several entries is not a loop."""

from __future__ import annotations

from functools import cached_property

from toolchain.ir.code import Block
from toolchain.ir.dominance import Dominators


class Loop:
    """`block in loop` also holds for the blocks of the loops inside it."""

    def __init__(self, header: Block, latches: list[Block], number: dict[Block, int]) -> None:
        self.header = header
        self.latches = latches  # the blocks that jump back to the header
        self.parent: Loop | None = None
        self.children: list[Loop] = []
        self.own_blocks: list[Block] = []  # those in no inner loop, in reverse postorder
        self.depth = 1  # for an outermost loop
        self.height = 1  # for an innermost loop
        self._number = number

    @cached_property
    def blocks(self) -> dict[Block, None]:
        """In reverse postorder, so the header is first."""
        found: list[Block] = []
        pending = [self]
        while pending:
            loop = pending.pop()
            found += loop.own_blocks
            pending += loop.children
        return dict.fromkeys(sorted(found, key=self._number.__getitem__))

    def __contains__(self, block: Block) -> bool:
        return block in self.blocks

    @property
    def outermost(self) -> Loop:
        loop = self
        while loop.parent:
            loop = loop.parent
        return loop

    @property
    def entries(self) -> list[Block]:
        """The header's predecessors outside the loop."""
        return [pred for pred in self.header.preds if pred not in self.blocks]

    @property
    def exits(self) -> list[tuple[Block, Block]]:
        """Each edge that leaves the loop, as (from, to)."""
        blocks = self.blocks
        return [(each, succ) for each in blocks for succ in dict.fromkeys(each.succs) if succ not in blocks]


class Loops:
    """Holds until an edge changes."""

    def __init__(self, inner_first: list[Loop], innermost: dict[Block, Loop]) -> None:
        self.inner_first = inner_first
        self.innermost = innermost  # has no key for a block outside every loop

    def depth(self, block: Block) -> int:
        loop = self.innermost.get(block)
        return loop.depth if loop else 0


def find_loops(dominators: Dominators) -> Loops:
    number = dominators.number
    loops = Loops([], {})
    enclosing: dict[Loop, Loop] = {}
    for header in reversed(dominators.order):
        if len(header.preds) < 2:
            continue
        start = number[header]
        latches = [p for p in header.preds if number.get(p, -1) >= start and dominators.dominates(header, p)]
        if latches:
            loop = Loop(header, latches, number)
            loops.inner_first.append(loop)
            _claim_body(loop, loops.innermost, enclosing, number)
    for loop in reversed(loops.inner_first):
        if loop.parent:
            loop.depth = loop.parent.depth + 1
    for block in dominators.order:
        if block in loops.innermost:
            loops.innermost[block].own_blocks.append(block)
    return loops


def _claim_body(
    loop: Loop, innermost: dict[Block, Loop], enclosing: dict[Loop, Loop], reachable: dict[Block, int]
) -> None:
    """Walk back from the latches to the header, stepping over the loops already found."""
    innermost[loop.header] = loop
    pending = list(loop.latches)
    while pending:
        block = pending.pop()
        inner = innermost.get(block)
        if inner is None:
            if block in reachable:
                innermost[block] = loop
                pending += block.preds
        elif (inner := _outermost(inner, enclosing)) is not loop:
            inner.parent = enclosing[inner] = loop
            loop.children.append(inner)
            loop.height = max(loop.height, inner.height + 1)
            pending += inner.header.preds


def _outermost(loop: Loop, enclosing: dict[Loop, Loop]) -> Loop:
    """The find of a union-find, which halves the path as it goes."""
    while loop in enclosing:
        outer = enclosing[loop]
        enclosing[loop] = outer = enclosing.get(outer, outer)
        loop = outer
    return loop
