"""Which registers the code ahead will read as integers and which as floats: a backward data-flow problem.

Registers have no types, but Python's numbers do, and turning one kind into the other is slow.
"""

from typing import NamedTuple

from toolchain.sim.formulas import FORMULAS
from toolchain.sim.op import CARRY, Op
from toolchain.sim.translate.blocks import Block
from toolchain.target.registers import mask_of

_STORES_FIRST_OPERAND = ("SW", "SWI")
_STORES_SECOND_OPERAND = ("STORE", "MOVINDWR", "ATOMIC_FPADD")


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


class Demands:
    def __init__(self, blocks: dict[int, Block]) -> None:
        self._blocks = blocks
        self._uses = {op.pc: _uses(op) for block in blocks.values() for op in block.ops}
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
            if op.name == "MOV":
                read_ints, read_floats = (ints >> op.a & 1) << op.b, (floats >> op.a & 1) << op.b
            ints, floats, copies = (
                ints & kept | read_ints,
                floats & kept | read_floats,
                copies & kept | read_copies,
            )
            demands.append(Demand(ints, floats, copies))
        return demands[::-1]


def _uses(op: Op) -> tuple[int, Demand]:
    """The registers that an instruction leaves alone, and what it reads."""
    kept = ~(1 << op.dest)
    if op.name in _STORES_FIRST_OPERAND:
        return kept, Demand(mask_of(op.reads[1:]), 0, 1 << op.a)
    if op.name in _STORES_SECOND_OPERAND:
        addressing = op.c if op.name == "MOVINDWR" else op.a
        return kept, Demand(1 << addressing, 0, 1 << op.b)
    if op.name == "MOVINDRD":
        return kept, Demand(1 << op.c)
    if op.name == "MOV" or op.name == "PRINT":
        return kept, Demand(copies=mask_of(op.reads))
    formula = FORMULAS.get(op.name)
    if formula and formula.sources == "float":
        return kept, Demand(floats=mask_of(op.reads))
    reads = mask_of(op.reads) | mask_of(op.unawaited)
    if formula and formula.carry:
        return kept & ~(1 << CARRY), Demand(reads | (op.name == "ADDKC") << CARRY)
    return kept, Demand(reads)
