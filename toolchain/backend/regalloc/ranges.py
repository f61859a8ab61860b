"""Live ranges: where in the function each virtual register holds a value.

A point is the gap after an instruction, or the start of a block. A call has one more point before its results
appear, at which the registers that it destroys are busy.
"""

from bisect import bisect_left
from typing import NamedTuple

from attrs import Factory, define

from toolchain.backend.mir.code import (
    FIRST_VIRTUAL,
    MBlock,
    MFunction,
    MInst,
)
from toolchain.backend.mir.pseudo import ASM, CALL


@define(eq=False, repr=False)
class Range:
    """The life of one register, or of several that share a place."""

    members: list[int]
    spans: list[tuple[int, int]]  # sorted, and half open
    cost: float  # the cycles that spilling it would add
    is_global: bool  # whether it outlives a block
    hints: list[int] = Factory(list)  # the physical registers that would spare a move, hottest first
    place: int | None = None

    @property
    def length(self) -> int:
        return sum(end - start for start, end in self.spans)

    def overlaps(self, other: "Range") -> bool:
        few, many = sorted((self.spans, other.spans), key=len)
        for start, end in few:
            index = bisect_left(many, (end, 0))
            if index and many[index - 1][1] > start:
                return True
        return False

    def absorb(self, other: "Range") -> None:
        for span in other.spans:
            self.spans.insert(bisect_left(self.spans, span), span)
        self.members += other.members
        self.cost += other.cost
        self.is_global |= other.is_global


class CallSite(NamedTuple):
    point: int
    call: MInst
    frequency: float


class Liveness:
    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._preds = function.predecessors()
        self._starts: dict[MBlock, int] = {}
        self._ends: dict[MBlock, int] = {}
        self._definitions: dict[int, tuple[MBlock, int]] = {}
        self._last_uses: dict[int, dict[MBlock, int]] = {}
        self._costs = [0.0] * function.register_count
        self.calls: list[CallSite] = []
        self.points = 0
        for block in function.blocks:
            self._number(block)
        for block in function.blocks:
            for phi in block.phis:
                for pred, source in phi.sources.items():
                    if source in self._definitions:
                        self._last_uses.setdefault(source, {})[pred] = self._ends[pred]
        self.ranges = {register: self._range(register) for register in self._definitions}

    def _number(self, block: MBlock) -> None:
        definitions, last_uses, costs = self._definitions, self._last_uses, self._costs
        frequency = block.frequency
        point = self._starts[block] = self.points
        for phi in block.phis:
            definitions[phi.dest] = block, point
        for inst in (*block.insts, block.end):
            point += 1
            for use in inst.uses:
                if use >= FIRST_VIRTUAL:
                    costs[use] += frequency
                    if use in last_uses:
                        last_uses[use][block] = point
                    else:
                        last_uses[use] = {block: point}
            if inst.op is CALL or inst.op is ASM:
                self.calls.append(CallSite(point, inst, frequency))
                point += 1
            for dest in inst.defs:
                if dest >= FIRST_VIRTUAL:
                    definitions[dest] = block, point
                    costs[dest] += frequency
        self.points = self._ends[block] = point + 1

    def _range(self, register: int) -> Range:
        """Walk back from each use to the one definition."""
        home, born = self._definitions[register]
        until = self._last_uses.get(register) or {home: born + 1}
        cost = self._costs[register]
        if register in self._function.constants:  # made again at each use, in place of its definition
            cost -= 2 * home.frequency
        if len(until) == 1 and home in until:
            return Range([register], [(born, until[home])], cost, until[home] == self._ends[home])

        ends, starts = self._ends, self._starts
        pending = [block for block in until if block is not home]
        while pending:
            for pred in self._preds[pending.pop()]:
                if pred not in until and pred is not home:
                    pending.append(pred)
                until[pred] = ends[pred]
        spans: list[tuple[int, int]] = []
        for start, end in sorted(
            (born if block is home else starts[block], end) for block, end in until.items()
        ):
            if spans and spans[-1][1] == start:
                start = spans.pop()[0]
            spans.append((start, end))
        return Range([register], spans, cost, True)
