"""-Wuninitialized: reads of automatic variables that nothing has written.

A read is reported if no path to it writes the variable, or if a branch that is taken while the variable is
certainly unset leads to it on every path. So `if (c) x = 1; if (c) use(x);` raises no alarm. To write any
part of a variable, or to take its address, counts as writing it all.
"""

from collections import defaultdict

from attrs import field

from toolchain.frontend.sema.symbols import Variable, variable_of
from toolchain.frontend.sema.typed import Place
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block
from toolchain.support.records import record
from toolchain.support.reporter import Reporter, note
from toolchain.support.tokens import Token


@record
class _Summary:
    """What one block does, with a bit for each variable."""

    declares: int = 0
    writes: int = 0
    reads: int = 0  # of values that come from before the block
    unset_reads: int = 0  # just after the declaration
    first_reads: dict[int, Token] = field(factory=dict)


class Accesses:
    """Told of each access as its code is generated."""

    def __init__(self, build: Builder) -> None:
        self._build = build
        self._bits: dict[Variable | None, int] = {}
        self._blocks: defaultdict[Block, _Summary] = defaultdict(_Summary)

    def declare(self, variable: Variable) -> None:
        if variable.type.size and not variable.is_volatile:
            self._bits[variable] = bit = 1 << len(self._bits)
            self._blocks[self._build.block].declares |= bit

    def read(self, place: Place) -> None:
        if bit := self._bits.get(variable_of(place)):
            block = self._blocks[self._build.block]
            if not bit & block.writes:
                block.first_reads.setdefault(bit, place.at)
                block.reads |= bit & ~block.declares
                block.unset_reads |= bit & block.declares

    def write(self, variable: Variable | None) -> None:
        """A write that needs the old value, as `sum += x` does, gives the variable no value."""
        if bit := self._bits.get(variable):
            block = self._blocks[self._build.block]
            block.writes |= bit & ~block.reads

    def report(self, order: list[Block], reporter: Reporter) -> None:
        """`order` has the reachable blocks, in reverse postorder."""
        faults: dict[int, tuple[Token, str]] = {}
        before, after = self._maybe_written(order)
        for block in order:
            summary = self._blocks[block]
            for bit, at in summary.first_reads.items():
                if bit & (summary.unset_reads | ~before[block]):
                    faults.setdefault(bit, (at, "is"))
        certain = self._certainly_read(order)
        for block in order:
            for target in block.succs if block.terminator.op is ops.BRANCH else ():
                bits = certain[target] & ~after[block]
                while bit := bits & -bits:
                    bits -= bit
                    if bit not in faults:
                        faults[bit] = self._next_read(target, bit), "may be"
        for variable, bit in self._bits.items():
            if variable and bit in faults:
                at, verb = faults[bit]
                declared = note(variable.at, f"'{variable.name}' was declared here")
                name = "uninitialized" if verb == "is" else "maybe-uninitialized"
                reporter.warning(at, name, f"'{variable.name}' {verb} used uninitialized", declared)

    def _maybe_written(self, order: list[Block]) -> tuple[dict[Block, int], dict[Block, int]]:
        before, after = dict.fromkeys(order, 0), dict.fromkeys(order, 0)
        has_changed = True
        while has_changed:
            has_changed = False
            for block in order:
                summary = self._blocks[block]
                after[block] = before[block] & ~summary.declares | summary.writes
                for target in block.succs:
                    has_changed |= bool(after[block] & ~before[target])
                    before[target] |= after[block]
        return before, after

    def _certainly_read(self, order: list[Block]) -> dict[Block, int]:
        """From each block's start, on every path, before any write and without going round a loop."""
        certain: dict[Block, int] = {}
        for block in reversed(order):
            summary, later = self._blocks[block], -1 if block.succs else 0
            for target in block.succs:
                later &= certain.get(target, 0)
            certain[block] = summary.reads | later & ~(summary.writes | summary.declares)
        return certain

    def _next_read(self, block: Block, bit: int) -> Token:
        while bit not in self._blocks[block].first_reads:
            block = block.succs[0]
        return self._blocks[block].first_reads[bit]
