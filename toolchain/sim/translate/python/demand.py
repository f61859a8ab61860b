"""Which registers the code ahead will read as integers and which as floats: a backward data-flow problem.

Registers have no types, but Python's numbers do, and turning one kind into the other is slow.
"""

from functools import reduce
from operator import or_
from typing import NamedTuple

from toolchain.sim.core.meanings import Action, Assignments, Formula, Kind, Subroutine
from toolchain.sim.core.op import Op
from toolchain.sim.translate.blocks import Block
from toolchain.target.registers import mask_of


class Demand(NamedTuple):
    """Sets of registers, one bit for each."""

    ints: int = 0
    floats: int = 0
    copies: int = 0  # read only to be moved or stored, for which either kind will do

    @property
    def as_floats(self) -> int:
        return self.floats & ~self.ints

    @property
    def as_ints(self) -> int:
        return self.ints | self.copies & ~self.floats

    def kind(self, register: int) -> Kind:
        return "float" if self.as_floats >> register & 1 else "int"


class Demands:
    def __init__(self, blocks: dict[int, Block]) -> None:
        self._blocks = blocks
        ops = [op for block in blocks.values() for op in block.ops]
        self._uses = {op.pc: (~mask_of(op.writes), _demand_of(op)) for op in ops}
        self.at_start = dict.fromkeys(blocks, Demand())
        self._solve()

    def after_each(self, block: Block) -> list[Demand]:
        return self._walk(block)[1:]

    def _solve(self) -> None:
        predecessors: dict[int, list[int]] = {pc: [] for pc in self._blocks}
        for block in self._blocks.values():
            for pc in block.successors:
                predecessors.get(pc, []).append(block.start)
        waiting = set(self._blocks)
        while waiting:
            for pc in sorted(waiting, reverse=True):
                waiting.discard(pc)
                demand = self._walk(self._blocks[pc])[0]
                if demand != self.at_start[pc]:
                    self.at_start[pc] = demand
                    waiting.update(predecessors[pc])

    def _walk(self, block: Block) -> list[Demand]:
        """The demand before each instruction, and after the last."""
        ints = floats = copies = 0
        for pc in block.successors:
            if ahead := self.at_start.get(pc):
                ints, floats, copies = ints | ahead.ints, floats | ahead.floats, copies | ahead.copies
        demands = [Demand(ints, floats, copies)]
        for op in reversed(block.ops):
            kept, (read_ints, read_floats, read_copies) = self._uses[op.pc]
            if op.is_move:  # its source is wanted as its result is
                read_ints = (ints >> op.a & 1) << op.b
                read_floats = (floats >> op.a & 1) << op.b
            ints = ints & kept | read_ints
            floats = floats & kept | read_floats
            copies = copies & kept | read_copies
            demands.append(Demand(ints, floats, copies))
        return demands[::-1]


def demand_within(ops: list[Op]) -> Demand:
    """What any of them reads."""
    return Demand(*(reduce(or_, masks) for masks in zip(*map(_demand_of, ops), strict=True)))


def _demand_of(op: Op) -> Demand:
    """What one instruction reads."""
    match op.meaning:
        case Action.STORE_LOCAL if op.row.access_bytes == 4:
            return Demand(ints=mask_of(op.reads[1:]), copies=1 << op.a)
        case Action.STORE | Action.ADD_TO_MEMORY:
            return Demand(ints=1 << op.a, copies=1 << op.b)
        case Action.WRITE_INDIRECT:
            return Demand(ints=1 << op.c, copies=1 << op.b)
        case Action.READ_INDIRECT:
            return Demand(ints=1 << op.c)
        case Action.PRINT_REGISTER:
            return Demand(copies=1 << op.a)
        case Subroutine(instruction):
            from toolchain.sim.translate.python.inlining import tree_of

            tree, sources = tree_of(instruction, op), mask_of(op.reads)
            if not tree:
                return Demand(copies=sources)
            return Demand(*(mask & sources for mask in demand_within(tree.walk())))
        case Assignments():  # its handler reads the register file
            return Demand(copies=mask_of(op.reads))
        case Formula() if op.is_move:
            return Demand(copies=1 << op.b)
        case Formula(sources="float"):
            return Demand(floats=mask_of(op.reads))
    return Demand(ints=mask_of(op.reads))
