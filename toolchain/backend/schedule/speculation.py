"""Finds the instructions of later blocks that could run in an earlier one."""

from collections.abc import Iterator, Sequence
from math import isclose
from typing import NamedTuple

from toolchain.backend.contention import Contention
from toolchain.backend.mir.code import MBlock, MFunction
from toolchain.backend.mir.effects import PURE, READS_LOCAL, READS_MAIN, TRAPS
from toolchain.backend.schedule.graph import Node, Run, must_follow

_MOST_BLOCKS = 8
_MOST_INSTRUCTIONS = 96
_MOST_ACCESSES = 32  # that a load may be compared with
CERTAIN = 0.94  # a hinted branch passes, however its chance was rounded
_LEAST_CHANCE = 0.1


class Candidate(NamedTuple):
    node: Node
    chance: float  # that it would have run anyway
    distance: int  # the instructions of the blocks in between, any of which could take it instead
    blockers: Sequence[Node] = ()  # what a load must not pass, outside its own block


class Speculation:
    def __init__(self, function: MFunction, runs: dict[MBlock, list[Run]]) -> None:
        self._function = function
        self._runs = runs
        self._preds = function.predecessors()
        self._order = {block: index for index, block in enumerate(function.blocks)}
        self._dividing = {block for block in runs if any(inst.op.is_divide for inst in block.insts)}
        contention = Contention(function)
        self._scarce = set(filter(contention.is_bottleneck, function.machine.units))
        self._children: dict[MBlock, list[MBlock]] = {block: [] for block in function.blocks}
        for block in function.blocks:
            if block.idom and block.idom.loop is block.loop:
                self._children[block.idom].append(block)

    def candidates(self, block: MBlock) -> list[Candidate]:
        """Pure instructions and loads from the nearest blocks that this one dominates in its own loop."""
        found: list[Candidate] = []
        may_wait_long = any(each in self._dividing for each in (block, block.idom, *block.targets))
        nearest = self._children[block][:_MOST_BLOCKS]
        distances = dict.fromkeys(nearest, 0)
        for later in nearest:
            chance = min(later.frequency / block.frequency, 1.0)
            if chance < _LEAST_CHANCE:
                continue
            nodes = self._runs[later][0][0][:_MOST_INSTRUCTIONS]
            found += [
                Candidate(node, chance, distances[later])
                for node in nodes
                if node.inst.effect == PURE and not node.is_done and self._is_affordable(node, chance)
            ]
            if may_wait_long:
                found += [
                    Candidate(node, chance, distances[later], blockers)
                    for node, blockers in self._loads(block, later, nodes)
                ]
            if len(found) >= _MOST_INSTRUCTIONS:
                break
            if len(self._runs[later]) == 1:  # no barrier, such as a call, is in the way
                nearest += self._children[later][: _MOST_BLOCKS - len(nearest)]
                distances |= dict.fromkeys(
                    self._children[later][:_MOST_BLOCKS], distances[later] + len(later.insts) + 1
                )
        return found

    def _loads(self, block: MBlock, later: MBlock, nodes: list[Node]) -> Iterator[tuple[Node, list[Node]]]:
        """Those of a later block's first nodes that cannot fail or are sure to run, with their blockers."""
        way = self._way(block, later)
        if way is None:
            return
        is_sure = all(target in way or target is later for each in way for target in each.targets)
        is_sure = is_sure and not any(block in each.targets for each in way)
        passed = [node for each in way for node in self._runs[each][-1][0] if node.inst.effect > READS_LOCAL]
        if len(passed) > _MOST_ACCESSES:
            return
        for node in nodes:
            inst = node.inst
            is_load = inst.op.reads and inst.effect in (TRAPS, READS_LOCAL, READS_MAIN)
            if is_load and not node.is_done and (is_sure or self._function.may_speculate(inst)):
                yield node, [each for each in passed if must_follow(inst, each.inst)]

    def _way(self, block: MBlock, later: MBlock) -> list[MBlock] | None:
        """The blocks from this one up to one that it dominates, if few and with no cycle or barrier."""
        way, pending = [block], [later]
        while pending:
            current = pending.pop()
            for pred in self._preds[current]:
                if self._order[pred] >= self._order[current] or len(way) > _MOST_BLOCKS:
                    return None
                if pred not in way:
                    way.append(pred)
                    pending.append(pred)
        return way if all(len(self._runs[each]) == 1 for each in way[1:]) else None

    def _is_affordable(self, node: Node, chance: float) -> bool:
        """A divide that may be wasted must gain something, and take no unit that other threads wait for."""
        inst, vectors = node.inst, self._function.vectors
        if not inst.op.is_divide or isclose(chance, 1):
            return True
        is_one_lane_of_four = inst.uses[0] in vectors and vectors.isdisjoint(inst.defs)
        return self._scarce.isdisjoint(inst.op.units) and (chance >= CERTAIN or not is_one_lane_of_four)
