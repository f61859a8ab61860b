"""A function's dominators, loops and dominance frontiers, shared by passes until an edge changes."""

from functools import cached_property

from toolchain.analysis.loops import Loops, find_loops
from toolchain.ir.code import Block
from toolchain.ir.dominance import Dominators
from toolchain.ir.module import Function


class Flow:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.dominators = Dominators(function)
        self._blocks = function.blocks.copy()
        self._edges = [block.succs.copy() for block in function.blocks]

    def still_holds(self) -> bool:
        """Comparing the edges costs a small part of what analysing them does."""
        blocks = self.function.blocks
        return blocks == self._blocks and [each.last and each.last.blocks for each in blocks] == self._edges

    @cached_property
    def loops(self) -> Loops:
        return find_loops(self.dominators)

    @cached_property
    def frontiers(self) -> dict[Block, list[Block]]:
        """For each block, the joins at which its dominance ends. Blocks that have none are left out."""
        parent, reachable = self.dominators.parent, self.dominators.number
        frontiers: dict[Block, list[Block]] = {}
        for join in self.dominators.order:
            if len(join.preds) > 1:
                for block in join.preds:
                    while block in reachable and block is not parent[join]:
                        frontier = frontiers.setdefault(block, [])
                        if frontier and frontier[-1] is join:
                            break
                        frontier.append(join)
                        block = parent[block]
        return frontiers

    def is_cycle_entry(self, block: Block) -> bool:
        """Whether an edge comes back to it: true of a loop's header, and of some block in any other cycle."""
        number = self.dominators.number
        own = number[block]
        return any(number[pred] >= own for pred in block.preds)


def flow_of(function: Function) -> Flow:
    flow = function.flow
    if not (isinstance(flow, Flow) and flow.function is function and flow.still_holds()):
        function.flow = flow = Flow(function)
    return flow
