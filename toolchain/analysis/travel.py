"""How far a loop's counter can go, and so which other tests would end the loop at the same trip.

Arithmetic wraps, so a test alone proves little. Ranges may bound the counter. So may memory: if every trip
accesses an address that moves with the counter and there is no other way out, then the test must fail before
that address leaves its memory, which is smaller than 2**30, or the run would end in a trap.
"""

from collections.abc import Callable
from functools import cached_property

from toolchain.analysis.addresses import split_offset
from toolchain.analysis.counters import UNSIGNED, ExitTest, split_step
from toolchain.analysis.flow import Flow
from toolchain.analysis.induction import Linear
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import made_by
from toolchain.analysis.ranges import Range, Ranges, full_range
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Variable
from toolchain.ir.types import I32, PTR
from toolchain.ir.values import Value, i32
from toolchain.support.records import record

_SMALL = 1 << 14  # a product of two such numbers, added to an address, cannot wrap


@record
class RelativeCount:
    trips: int
    is_last: bool  # whether the last test is sure to fail; the others are sure to pass


def relative_count(test: ExitTest, ranges: Callable[[], Ranges], entry: Block) -> RelativeCount | None:
    """Of a loop that starts and ends at offsets from one value, such as `y - 1` and `y + 1`."""
    counter, strict = test.counter, test.strict
    split = split_offset if counter.start.type is PTR else split_step
    (base, first), (other, last) = split(counter.start), split(test.bound)
    if base is not other or base.type not in (I32, PTR) or strict is None or test.offset != counter.step:
        return None
    if not _is_small(first, last, counter.step) or (last - first) * counter.step < 0:
        return None
    op = test.op if test.op is ops.NE else strict.op
    from_base = test._replace(
        counter=counter._replace(start=i32(first)), op=op, bound=i32(last + strict.slack)
    )
    trips = from_base.trip_count
    if trips is None or test.op is ops.NE or (base.type is PTR and test.op in UNSIGNED):
        return RelativeCount(trips, True) if trips else None
    known = ranges().facts.on_edge(entry, counter.phi.block)
    if not ranges().decide(test.op, counter.start, test.bound, known):
        return None  # it may wrap on the way
    overshoot = first + trips * counter.step - last
    if base.type is PTR or test.op in UNSIGNED:
        return RelativeCount(trips, overshoot == 0)
    (low, high), (least, most) = ranges().of(test.bound, known), full_range(I32)
    return RelativeCount(trips, least <= low + overshoot and high + overshoot <= most)


class Travel:
    """For a loop with a preheader, whose test has a strict form."""

    def __init__(
        self, loop: Loop, test: ExitTest, forms: dict[Value, Linear], flow: Flow, ranges: Ranges
    ) -> None:
        self._loop, self._test, self._forms = loop, test, forms
        self._flow, self._ranges = flow, ranges
        self._known = ranges.facts.at(flow.dominators.parent[loop.header])

    def may_be_strict(self) -> bool:
        """Whether the strict form gives the test's answers."""
        (_, start, step), offset, op, bound, _ = self._test
        if op in (ops.SLE, ops.SGE):
            (low, high), (least, most) = self._range(bound), full_range(I32)
            if high < most if step > 0 else low > least:
                return True
        if op is ops.NE and abs(step) == 1 and offset == step:
            order = ops.SLT if step > 0 else ops.SGT
            if self._ranges.decide(order, start, bound, self._known):
                return True
        if not self._is_held_by_memory or op in (ops.UGT, ops.UGE):
            return False
        if self.counts_addresses():
            return op not in UNSIGNED or start.type is PTR
        low, high = self._range(start)
        return _is_small(low, high) and (op not in UNSIGNED or low + offset >= 0)

    def counts_addresses(self) -> bool:
        """Whether the counter is about an address on each trip that reaches the test."""
        return any(form.is_plain and _is_small(form.offset) for form in self._addresses)

    def may_test(self, form: Linear) -> bool:
        """Whether the strict form gives the test's answers on this value too, and on it at the bound."""
        (_, start, step), offset, op, bound, _ = self._test
        if form.factor is None or not _is_small(form.factor, form.factor * step, offset):
            return False
        starts_small = _is_small(*self._range(start), form.offset) and not any(form.base)
        is_address = any(
            each.family == form.family and _is_small(each.offset - form.offset) for each in self._addresses
        )
        if op is not ops.NE and op not in UNSIGNED and _is_small(*self._range(start), *self._range(bound)):
            return starts_small or is_address
        keeps_pace = any(abs(each.factor or 0) >= abs(form.factor) for each in self._addresses)
        is_confined = is_address or (starts_small and keeps_pace)
        return is_confined and self._is_held_by_memory and self._starts_short_of_bound()

    def _starts_short_of_bound(self) -> bool:
        """Or at least not far past it."""
        (_, start, step), offset, op, bound, _ = self._test
        if op is ops.NE:
            return True
        low, high = self._range(start)
        if op in UNSIGNED:
            return step > 0 and _is_small(low, high) and low + offset >= 0
        least, most = self._range(bound)
        if _is_small(low, high) and (least > -_SMALL if step > 0 else most < _SMALL):
            return True
        order = ops.SLE if step > 0 else ops.SGE
        return offset == step and self._ranges.decide(order, start, bound, self._known) is True

    def _range(self, value: Value) -> Range:
        return self._ranges.of(value, self._known) if value.type is I32 else full_range(I32)

    @cached_property
    def _is_held_by_memory(self) -> bool:
        loop = self._loop
        if loop.height > 1 or len(loop.exits) > 1 or not _is_small(self._test.offset):
            return False
        has_calls = any(inst.op in (ops.CALL, ops.ASM) for block in loop.blocks for inst in block.insts)
        return not has_calls and bool(self._addresses)

    @cached_property
    def _addresses(self) -> list[Linear]:
        """The values that move with the counter, and that each whole trip shows to be about an address."""
        counter, found = self._test.counter, []
        for block in self._loop.own_blocks:
            if self._flow.dominators.dominates(block, self._loop.latches[0]):
                for value in [each for inst in block.insts for each in _proved_by(inst)]:
                    form = self._forms.get(value)
                    if form and form.counter == counter and form.factor:
                        found.append(form)
        return [form for form in found if _is_small((form.factor or 0) * counter.step)]


def _proved_by(inst: Inst) -> list[Value]:
    """What it needs to be within a memory's size of zero. A stray store to main memory is only dropped."""
    if inst.op is not ops.LOAD and not (inst.op is ops.STORE and inst.args[0].type is PTR):
        return []
    base, offset = split_offset(inst.args[0])
    values = [inst.args[0]]
    if _is_small(offset):
        if cast := made_by(base, ops.INTTOPTR):
            values.append(cast.args[0])
        elif indexed := made_by(base, ops.PTRADD):
            symbol, start = split_offset(indexed.args[0])
            values += [indexed.args[1]] if isinstance(symbol, Variable) and _is_small(start) else []
    return values


def _is_small(*numbers: int) -> bool:
    return max(map(abs, numbers), default=0) < _SMALL
