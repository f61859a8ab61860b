"""Finds out whether a region could meet a trap that depends on timing. If not, it can run without a clock.

A result counts as pending until its register is read or written again, however long that takes. But the
queue for the write port grows only in a cycle when no result is ready, so a divide that is past its latency
no longer counts among those in flight.
"""

from typing import NamedTuple

from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.scoreboard import MAX_WRITE_DELAY
from toolchain.sim.translate.blocks import Block
from toolchain.target.registers import mask_of

# Quick results can add two to those in flight, since an instruction issues as another's result is written.
_SAFE_IN_FLIGHT = MAX_WRITE_DELAY - 2
_QUICK_LATENCY = 2


class _Pending(NamedTuple):
    """Sets of registers, one bit for each. Each holds those before it."""

    loads: int = 0
    slow: int = 0
    delayed: int = 0  # with a latency of more than one cycle
    unread: int = 0
    divides: int = 0  # no set of registers: bit n is a divide that may be ready only after n instructions


def may_trap(blocks: dict[int, Block], selectable: int) -> bool:
    """`selectable` has the registers that an indirect move may reach."""
    at_start = dict.fromkeys(blocks, _Pending())
    waiting = set(blocks)
    while waiting:
        for start in sorted(waiting):
            waiting.discard(start)
            pending = _after(blocks[start].ops, at_start[start], selectable)
            if pending is None:
                return True
            for pc in blocks[start].successors:
                if pc in blocks:
                    merged = _Pending(*map(int.__or__, at_start[pc], pending))
                    if merged != at_start[pc]:
                        at_start[pc] = merged
                        waiting.add(pc)
    return False


def _after(ops: list[Op], pending: _Pending, selectable: int) -> _Pending | None:
    """What is pending after some instructions, or None if one of them may trap."""
    loads, slow, delayed, unread, divides = pending
    for op in ops:
        divides >>= 1
        # Only simtrax 2016 reads a global register's holder, and there no result is ever held up.
        unready = delayed if "h" in op.row.operands else unread
        if mask_of(op.unawaited) & unready:
            return None
        result = mask_of(op.results)
        kept = ~(mask_of(op.waits) | result)
        loads, slow, delayed, unread = loads & kept, slow & kept, delayed & kept, unread & kept
        if loads and op.row.writes == "main":
            return None
        if delayed & selectable and op.meaning is Action.READ_INDIRECT:
            return None
        unread |= result
        if op.is_load:
            loads |= result
        elif op.latency > _QUICK_LATENCY:
            divides |= divides + (1 << op.latency - 1)  # the first free bit from there
        if op.is_load or op.latency > _QUICK_LATENCY:
            slow |= result
            in_flight = min(slow.bit_count(), loads.bit_count() + divides.bit_count())
            if in_flight > _SAFE_IN_FLIGHT:
                return None
        if op.is_load or op.latency > 1:
            delayed |= result
    return _Pending(loads, slow, delayed, unread, divides)
