"""Finds the instructions of later blocks that could run in an earlier one."""

from typing import NamedTuple

from toolchain.backend.contention import Contention
from toolchain.backend.mir.code import (
    MBlock,
    MFunction,
)
from toolchain.backend.mir.effects import (
    PURE,
)
from toolchain.backend.schedule.graph import Node

_MOST_BLOCKS = 8
_MOST_INSTRUCTIONS = 96
CERTAIN = 0.95
_LEAST_CHANCE = 0.1


class Candidate(NamedTuple):
    node: Node
    chance: float  # that it would have run anyway
    distance: int  # the instructions of the blocks in between, any of which could take it instead


class Speculation:
    def __init__(self, function: MFunction, first_runs: dict[MBlock, list[Node]]) -> None:
        self._first_runs = first_runs
        contention = Contention(function)
        self._scarce = set(filter(contention.is_bottleneck, function.machine.units))
        self._children: dict[MBlock, list[MBlock]] = {block: [] for block in function.blocks}
        for block in function.blocks:
            if block.idom and block.idom.loop is block.loop:
                self._children[block.idom].append(block)

    def candidates(self, block: MBlock) -> list[Candidate]:
        """Pure instructions from the nearest blocks that this one dominates in its own loop."""
        found: list[Candidate] = []
        nearest = self._children[block][:_MOST_BLOCKS]
        distances = dict.fromkeys(nearest, 0)
        for later in nearest:
            chance = min(later.frequency / block.frequency, 1.0)
            if chance < _LEAST_CHANCE:
                continue
            nodes = self._first_runs[later][:_MOST_INSTRUCTIONS]
            found += [
                Candidate(node, chance, distances[later])
                for node in nodes
                if node.inst.effect == PURE and not node.is_done and self._is_affordable(node, chance)
            ]
            if len(found) >= _MOST_INSTRUCTIONS:
                break
            if len(self._first_runs[later]) == len(later.insts):  # no barrier, such as a call, is in the way
                nearest += self._children[later][: _MOST_BLOCKS - len(nearest)]
                distances |= dict.fromkeys(
                    self._children[later][:_MOST_BLOCKS], distances[later] + len(later.insts) + 1
                )
        return found

    def _is_affordable(self, node: Node, chance: float) -> bool:
        """A divide that may be wasted must not take a unit that other threads are waiting for."""
        row = node.inst.op
        return chance >= CERTAIN or not row.is_divide or self._scarce.isdisjoint(row.units)
