"""Under -g, tells each mark what the variables are that leave memory for SSA values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from toolchain.analysis.flow import Flow
from toolchain.edit.marks import Rewriter
from toolchain.edit.ssa import SsaVariable
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.marks import AT, Formula, Mark, Term, joined
from toolchain.ir.values import Value


class Promotion:
    """Make one while the stores are still there, and `finish` once the phis are."""

    def __init__(
        self, flow: Flow, variables: Sequence[Sequence[Inst]], homes: Sequence[tuple[Inst, int]]
    ) -> None:
        self._flow = flow
        rewriter = Rewriter()
        self._events: dict[Block, list[Mark | tuple[int, Value]]] = {}  # with each store's variable and value
        described: set[Term] = set()
        index_of = {
            each: n for n, accesses in enumerate(variables) for each in accesses if each.op is ops.STORE
        }
        for block in flow.dominators.order:
            rewriter.update(block)
            events = self._events.setdefault(block, [])
            for inst in block.insts:
                for mark in (block.marks or {}).get(inst, ()):
                    events.append(mark)
                    described.update(mark.values.values())
                if inst in index_of:
                    events.append((index_of[inst], inst.args[1]))
        self._slots: dict[Term, Term] = {
            term: term.args[0] for term in described if isinstance(term, Formula) and term.op == AT
        }
        wanted = set(self._slots.values())
        self._types = {index: store.args[1].type for store, index in index_of.items()}
        self._homes = {index: homes[index] for index in sorted(self._types) if homes[index][0] in wanted}
        self._pieces: defaultdict[Term, list[tuple[int, int]]] = defaultdict(list)  # offsets and variables
        for index, (slot, offset) in self._homes.items():
            self._pieces[slot].append((offset, index))

    def finish(self, assigned: Sequence[dict[Block, Value]], built: Mapping[int, SsaVariable]) -> None:
        """`assigned` has what each block leaves in each variable, and `built` those that have phis."""
        flow = self._flow
        merged: defaultdict[Block, list[tuple[int, Value]]] = defaultdict(list)
        for index in self._homes:
            variable = built.get(index) or SsaVariable(flow, self._types[index], assigned[index])
            for join in variable.joins:
                merged[join].append((index, variable.known_at_entry(join)))
        at_exit: dict[Block | None, tuple[dict[int, Value], dict[Term, Term]]] = {None: ({}, {})}
        for block, events in self._events.items():
            before = at_exit[flow.dominators.parent.get(block)]
            at_exit[block] = current, contents = dict(before[0]), dict(before[1])
            for event in (*merged[block], *events):
                if isinstance(event, Mark):
                    self._fill(event, current, contents)
                elif event[0] in self._homes:
                    current[event[0]] = event[1]
                    contents.pop(self._homes[event[0]][0], None)

    def _fill(self, mark: Mark, current: Mapping[int, Value], contents: dict[Term, Term]) -> None:
        """`contents` keeps what has been made for each slot from the current values."""
        values = dict(mark.values)
        for key, term in mark.values.items():
            if (slot := self._slots.get(term)) and slot in self._pieces:
                if slot not in contents:
                    contents[slot] = joined(
                        [(offset, current[n]) for offset, n in self._pieces[slot] if n in current]
                    )
                values[key] = contents[slot]
        mark.values = values
