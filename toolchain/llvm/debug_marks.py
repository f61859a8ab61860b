"""Makes marks from debug records. Each tells of one change, so a data-flow pass finds what holds where."""

from collections.abc import Mapping

from toolchain.ir.cfg import reverse_postorder
from toolchain.ir.code import Block, Inst
from toolchain.ir.dominance import Dominators
from toolchain.ir.marking import marks_in, place_marks
from toolchain.ir.marks import ANY_MEMORY, AT, Formula, Term, VariableKey, joined
from toolchain.ir.module import Function
from toolchain.ir.types import I1, I8, VectorType
from toolchain.ir.values import Undef, const
from toolchain.llvm.debug_records import Events, Record
from toolchain.llvm.metadata import Metadata
from toolchain.support.source import MOST_INLINED_CALLS, InlinedCall

_Instance = tuple[str, str]  # a variable, and the call that it was inlined at
_Pieces = frozenset[tuple[int, Term]]  # each with its offset
_State = dict[_Instance, _Pieces]
_FRAGMENT = "DW_OP_LLVM_fragment"


def mark_from_records(
    function: Function, events: Events, metadata: Metadata, numbers: Mapping[str, int], is_optimised: bool
) -> None:
    """`numbers` has each variable's, in its function."""
    place_marks(function, _Flow(function, events, metadata, numbers).values_before)
    if is_optimised:
        _distrust(function)


def fragment_of(record: Record) -> tuple[int, int | None]:
    """The offset and the size in bits of what it tells of."""
    words = record.expression
    if words[-3:-2] == [_FRAGMENT] and words[-2].isdecimal() and words[-1].isdecimal():
        return int(words[-2][:10]), int(words[-1][:10])
    return 0, None


def value_of(record: Record) -> Term | None:
    """Unless it takes more than an addition."""
    value, (start, bits) = record.value, fragment_of(record)
    if value is None or isinstance(value, Undef) or start % 8 or bits not in (None, value.type.bits):
        return None
    match record.expression[: -3 if bits else None]:
        case [] | ["DW_OP_stack_value"] if value.type is I1:
            return Formula("zext", I8, (value,))
        case [] | ["DW_OP_stack_value"] if not value.type.bits % 8:
            return value
        case ["DW_OP_plus_uconst", amount, "DW_OP_stack_value"] if amount.isdecimal() and len(amount) < 10:
            if value.type.bits == 32 and not isinstance(value.type, VectorType):
                return Formula("add", value.type, (value, const(value.type, int(amount))))
    return None


class _Flow:
    def __init__(
        self, function: Function, events: Events, metadata: Metadata, numbers: Mapping[str, int]
    ) -> None:
        self._metadata = metadata
        self._numbers = numbers
        self._terms: dict[_Pieces, Term] = {}
        records = [each for block in events.values() for each in block if isinstance(each, Record)]
        self._instances = {each.location: metadata.node(each.location).word("inlinedAt") for each in records}
        self._values = {id(each): value_of(each) for each in records}
        # A variable that a pointer may change has changes with no record.
        self._untracked = {self._instance(each) for each in records if _is_in_memory(each)}
        declared: _State = {
            self._instance(each): frozenset({(0, Formula(AT, each.value.type, (each.value,)))})
            for each in records
            if each.kind == "declare" and each.value and not each.expression
        }
        self._before: dict[Inst, tuple[_State, str]] = {}  # with its location
        self._solve(function, events, declared)

    def _instance(self, record: Record) -> _Instance:
        return record.variable, self._instances[record.location]

    def _solve(self, function: Function, events: Events, declared: _State) -> None:
        order = reverse_postorder(function)
        on_entry, pending = {function.entry: declared}, {function.entry}
        while pending:
            for block in filter(pending.__contains__, order):
                pending.remove(block)
                state = on_entry[block]
                for event in events[block]:
                    if isinstance(event, Record):
                        state = self._after(event, state)
                    else:
                        self._before[event.inst] = state, event.location
                for target in block.succs:
                    known = on_entry.get(target, state)
                    met = {key: both for key in known if key in state and (both := known[key] & state[key])}
                    if met != on_entry.get(target):
                        on_entry[target] = met
                        pending.add(target)

    def _after(self, record: Record, state: _State) -> _State:
        instance = self._instance(record)
        if instance in self._untracked:
            return state
        start, bits = fragment_of(record)
        kept = [
            (offset, term)
            for offset, term in state.get(instance, ())
            if bits and not 8 * offset - bits < start < 8 * (offset + term.type.size)
        ]
        value = self._values[id(record)]
        return state | {instance: frozenset([*kept, (start // 8, value)] if value else kept)}

    def values_before(self, inst: Inst) -> dict[VariableKey, Term]:
        state, location = self._before.get(inst, ({}, ""))
        calls = ["", *self._metadata.inlined_at(location)[:0:-1]]
        depths = {call: depth for depth, call in enumerate(calls)} if len(calls) <= MOST_INLINED_CALLS else {}
        values = {}
        for (variable, call), pieces in state.items():
            if pieces and call in depths and variable in self._numbers:
                if pieces not in self._terms:
                    self._terms[pieces] = joined(sorted(pieces, key=lambda piece: piece[0]))
                values[depths[call], self._numbers[variable]] = self._terms[pieces]
        return values


def _is_in_memory(record: Record) -> bool:
    return record.kind != "value" or "DW_OP_deref" in record.expression


def _distrust(function: Function) -> None:
    """LLVM does not say which stores it has dropped, nor which instructions it has moved past records.

    So memory is stale throughout, and a line that comes after a later one has no variables and is no stop.
    """
    dominators = Dominators(function)
    reached: dict[Block | None, dict[tuple[InlinedCall, ...], int]] = {None: {}}  # the last line of each call
    for block in dominators.order:
        reached[block] = lines = dict(reached[dominators.parent.get(block)])
        for mark in marks_in(block):
            mark.stale = (ANY_MEMORY,)
            for depth in range(len(mark.position.inlined) + 1):
                at = mark.position.at_depth(depth)
                if at.line < lines.get(at.inlined, 0):
                    mark.kind = "within"
                    mark.values = {key: term for key, term in mark.values.items() if key[0] < depth}
                    break
                lines[at.inlined] = at.line
