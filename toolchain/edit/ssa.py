"""Building SSA form for a variable that is assigned in several blocks.

Phis can only be needed on the iterated dominance frontier of the assignments (Cytron and others). They are
made when a use asks for one, so none is dead.
"""

from bisect import bisect_right

from toolchain.analysis.flow import Flow
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.types import Type
from toolchain.ir.values import Value, undef


class SsaVariable:
    """`assigned` gives its value at the end of each reachable block that sets it."""

    def __init__(self, flow: Flow, type_: Type, assigned: dict[Block, Value]) -> None:
        self._type = type_
        self._assigned = assigned
        self._spans = flow.dominators.spans
        self._parent = flow.dominators.parent
        self.joins = self._find_joins(flow.frontiers)
        self._unfilled: list[Inst] = []
        self._index_sources()

    def at_entry(self, block: Block) -> Value:
        if block in self.joins:
            return self._filled(self._phi(block))
        return self.at_exit(self._parent[block]) if block in self._parent else undef(self._type)

    def at_exit(self, block: Block) -> Value:
        return self._filled(self._reaching(block))

    def known_at_entry(self, block: Block) -> Value:
        """As `at_entry`, but `undef` where that would make a phi."""
        source = block if block in self.joins else self._source(self._parent.get(block))
        if source is not block and source in self._assigned:
            return self._assigned[source]
        return (source and self.joins[source]) or undef(self._type)

    def _find_joins(self, frontiers: dict[Block, list[Block]]) -> dict[Block, Inst | None]:
        joins: dict[Block, Inst | None] = {}
        pending = list(self._assigned)
        while pending:
            for join in frontiers.get(pending.pop(), ()):
                if join not in joins:
                    joins[join] = None
                    pending.append(join)
        return joins

    def _index_sources(self) -> None:
        """Cut the dominator tree's preorder into runs that each have the same nearest assignment or phi."""
        spans = self._spans
        self._starts = starts = [0]
        self._sources: list[Block | None] = [None]
        sources = self._sources
        enclosing: list[Block] = []
        for block in [*sorted(self._assigned | self.joins, key=spans.__getitem__), None]:
            start = spans[block][0] if block else len(spans)
            while enclosing and spans[enclosing[-1]][1] <= start:
                starts.append(spans[enclosing.pop()][1])
                sources.append(enclosing[-1] if enclosing else None)
            if block:
                starts.append(start)
                sources.append(block)
                enclosing.append(block)

    def _reaching(self, block: Block) -> Value:
        if block in self._assigned:
            return self._assigned[block]
        source = self._source(block)
        if source is None:
            return undef(self._type)
        return self._assigned.get(source) or self._phi(source)

    def _source(self, block: Block | None) -> Block | None:
        """The nearest dominator that has an assignment or a phi."""
        span = block and self._spans.get(block)
        return self._sources[bisect_right(self._starts, span[0]) - 1] if span else None

    def _phi(self, join: Block) -> Inst:
        phi = self.joins[join]
        if phi is None:
            self.joins[join] = phi = join.insert(Inst(ops.PHI, self._type), join.first)
            self._unfilled.append(phi)
        return phi

    def _filled(self, value: Value) -> Value:
        while self._unfilled:
            phi = self._unfilled.pop()
            for pred in phi.block.preds:
                phi.add_incoming(pred, self._reaching(pred))
        return value
