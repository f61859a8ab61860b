"""Makes one instruction of two, such as a product and the sum that takes it, by the machine's table.

A fused instruction waits for all its sources before it starts on the first step. So unless it is as quick as
the second step alone, a trial schedule must show that the code around it covers that wait.
"""

from collections import Counter
from collections.abc import Iterator
from heapq import heappop, heappush

from toolchain.backend.mir.code import MBlock, MFunction, MInst
from toolchain.backend.mir.effects import IMMOVABLE
from toolchain.backend.mir.pseudo import JUMP
from toolchain.backend.schedule.graph import Node, build_graph
from toolchain.support.integers import exact_log2
from toolchain.target.instruction import Instruction

_LONGEST_TRIAL = 120  # instructions, which keeps the time linear


def run(function: MFunction) -> bool:
    fuser = _Fuser(function)
    count = sum(len(block.insts) for block in function.blocks)
    for block in function.blocks:
        block.insts = [inst for run in _runs(block) for inst in fuser.fused(block, *run)]
    return sum(len(block.insts) for block in function.blocks) < count


def _runs(block: MBlock) -> Iterator[tuple[list[MInst], MInst]]:
    """Stretches that may be reordered, each with the instruction that follows it."""
    insts: list[MInst] = []
    for inst in block.insts:
        if inst.effect == IMMOVABLE or len(insts) == _LONGEST_TRIAL:
            yield insts, inst
            insts = []
        insts.append(inst)
        if inst.effect == IMMOVABLE:
            yield insts, MInst(JUMP)
            insts = []
    yield insts, block.end


class _Fuser:
    def __init__(self, function: MFunction) -> None:
        self._function = function
        self._machine = machine = function.machine
        self._table = {
            (machine.instructions[each.first], machine.instructions[each.second]): machine.instructions[
                each.fused
            ]
            for each in machine.fusions
            if machine.offers(each.fused)
        }
        self._reads: Counter[int] = Counter()
        self._homes: dict[int, MBlock] = {}
        for block in function.blocks:
            for phi in block.phis:
                self._reads.update(phi.sources.values())
                self._homes[phi.dest] = block
            for inst in (*block.insts, block.end):
                self._reads.update(inst.uses)
                self._homes.update(dict.fromkeys(inst.defs, block))

    def fused(self, block: MBlock, insts: list[MInst], closer: MInst) -> list[MInst]:
        makers = {inst.defs[0]: inst for inst in insts if inst.defs and self._reads[inst.defs[0]] == 1}
        latencies = self._machine.latencies
        cycles = None
        for second in list(insts):
            for first, both in self._candidates(block, second, makers):
                trial = [both if inst is second else inst for inst in insts if inst is not first]
                if latencies[both.op] > latencies[second.op]:
                    cycles = cycles or self._cycles(insts, closer)
                    if (new_cycles := self._cycles(trial, closer)) > cycles:
                        continue
                    cycles = new_cycles
                else:
                    cycles = None
                insts = trial
                makers.pop(second.defs[0], None)
                break
        return insts

    def _candidates(
        self, block: MBlock, second: MInst, makers: dict[int, MInst]
    ) -> Iterator[tuple[MInst, MInst]]:
        if len(second.uses) != 2:
            return
        for made, other in [second.uses[::-1], second.uses][: 1 + second.op.commutes]:
            first = makers.get(made)
            row = first and self._table.get((first.op, second.op))
            if first and row and (both := self._joined(block, row, first, second, other)):
                yield first, both

    def _joined(
        self, block: MBlock, row: Instruction, first: MInst, second: MInst, other: int
    ) -> MInst | None:
        if row.ties:  # it overwrites the other operand, which would need a copy if it lived on
            dies_here = (
                self._reads[other] == 1 and other in self._homes and self._homes[other].loop is block.loop
            )
            return MInst(row, second.defs, (other, *first.uses), 0, second.position) if dies_here else None
        assert isinstance(first.imm, int)
        count = exact_log2(first.imm) if first.op.name == "MULI" else first.imm
        return (
            None if count is None else MInst(row, second.defs, (*first.uses, other), count, second.position)
        )

    def _cycles(self, insts: list[MInst], closer: MInst) -> int:
        """Until the closer can issue and what later code reads is nearly ready, in the order of urgency."""
        reads = Counter(use for inst in (*insts, closer) for use in inst.uses)
        wanted_later = {dest for inst in insts for dest in inst.defs if reads[dest] < self._reads[dest]}
        nodes = build_graph(self._machine, insts, closer, wanted_later)
        starts = [0] * len(nodes)
        waiting = [(0, node.index) for node in nodes if not node.unmet]
        ready: list[tuple[int, int]] = []
        time = end = 0
        while waiting or ready:
            time = time if ready else max(time, waiting[0][0])
            while waiting and waiting[0][0] <= time:
                index = heappop(waiting)[1]
                heappush(ready, (-nodes[index].height, index))
            node = nodes[heappop(ready)[1]]
            for follower in node.followers:
                starts[follower.index] = max(starts[follower.index], time + node.latency)
                follower.unmet -= 1
                if not follower.unmet:
                    heappush(waiting, (starts[follower.index], follower.index))
            end = max(end, time + _wait_after(node, closer, wanted_later))
            time += 1
        return end


def _wait_after(node: Node, closer: MInst, wanted_later: set[int]) -> int:
    if any(dest in closer.uses for dest in node.inst.defs):
        return node.latency
    return max(node.latency - 1, 1) if not wanted_later.isdisjoint(node.inst.defs) else 1
