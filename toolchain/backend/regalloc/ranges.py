"""Live ranges: where in the function each virtual register holds a value.

A point is the gap after an instruction, or the start of a block. A call has one more point before its results
appear, at which the registers that it destroys are busy.
"""

from bisect import bisect_left
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from attrs import Factory

from toolchain.backend.mir.code import FIRST_VIRTUAL, MBlock, MFunction, MInst
from toolchain.backend.mir.liveness import solve_liveness
from toolchain.backend.mir.pseudo import ASM, CALL
from toolchain.backend.regalloc.occupancy import Spans
from toolchain.support.records import record
from toolchain.target.registers import registers_in

# Where more values than this are dead in a block and live after it, they keep their places through it.
_MOST_RESTING = 128


@record
class Range:
    """The life of one register, or of several that share a place."""

    members: list[int]
    spans: Spans  # sorted, and half open
    cost: float  # the cycles that spilling it would add
    is_global: bool  # whether it outlives a block
    length: int  # of all its spans
    hints: list[int] = Factory(list)  # the physical registers that would spare a move, hottest first
    place: int | None = None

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
        self.length += other.length
        self.is_global |= other.is_global


class CallSite(NamedTuple):
    point: int
    call: MInst
    frequency: float


class Liveness:
    def __init__(self, function: MFunction) -> None:
        self._function = function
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
        homes = {register: home for register, (home, _) in self._definitions.items()}
        travelling = [
            register
            for register, blocks in self._last_uses.items()
            if register in homes and (len(blocks) > 1 or homes[register] not in blocks)
        ]
        spans = self._spans_across_blocks(travelling)
        self.ranges = {register: self._range(register, spans.get(register)) for register in homes}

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

    def _range(self, register: int, spans: Spans | None) -> Range:
        home, born = self._definitions[register]
        cost = self._costs[register]
        if register in self._function.constants:  # made again at each use, in place of its definition
            cost -= 2 * home.frequency
        if spans:
            return Range([register], spans, cost, True, sum(end - start for start, end in spans))
        end = self._last_uses[register][home] if register in self._last_uses else born + 1
        return Range([register], [(born, end)], cost, end == self._ends[home], end - born)

    def _spans_across_blocks(self, registers: list[int]) -> dict[int, Spans]:
        """Sets of these registers are masks, so the work is only in where each comes and goes."""
        blocks = self._function.blocks
        read, made = dict.fromkeys(blocks, 0), dict.fromkeys(blocks, 0)
        for index, register in enumerate(registers):
            home, _ = self._definitions[register]
            made[home] |= 1 << index
            for block in self._last_uses[register].keys() - {home}:
                read[block] |= 1 << index
        live = solve_liveness(self._function, read, made)
        live_later = list(accumulate((live[block] for block in reversed(blocks)), or_))

        spans: dict[int, Spans] = {register: [] for register in registers}
        since = [0] * len(registers)
        held = 0
        for block in blocks:
            start, entering, leaving = self._starts[block], live[block], 0
            for target in block.targets:
                leaving |= live[target]
            resting = held & ~entering & ~made[block] & live_later.pop()
            if resting.bit_count() > _MOST_RESTING:
                entering, leaving = entering | resting, leaving | resting
            for index in registers_in(held & ~entering):
                spans[registers[index]].append((since[index], start))
            for index in registers_in(entering & ~held):
                since[index] = start
            for index in registers_in(made[block]):
                since[index] = self._definitions[registers[index]][1]
            for index in registers_in((entering | made[block]) & ~leaving):
                spans[registers[index]].append((since[index], self._last_uses[registers[index]][block]))
            held = leaving
        for index in registers_in(held):
            spans[registers[index]].append((since[index], self.points))
        return spans
