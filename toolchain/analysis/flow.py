"""A function's dominators, loops and dominance frontiers, shared by passes until an edge changes."""

from functools import cached_property, lru_cache

from toolchain.analysis.loops import Loops, find_loops
from toolchain.ir.code import Block
from toolchain.ir.dominance import Dominators
from toolchain.ir.module import Function


class Flow:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.dominators = Dominators(function)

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
    """Listing the edges costs a small part of what analysing them does."""
    return _flow_of(function, tuple([(block, *block.succs) for block in function.blocks]))


@lru_cache(maxsize=1)
def _flow_of(function: Function, edges: object) -> Flow:
    return Flow(function)
