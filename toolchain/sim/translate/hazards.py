"""Finds out whether a region could meet a trap that depends on timing. If not, it can run without a clock.

A result counts as pending until its register is read or written again, however long that takes. But the
queue for the write port grows only in a cycle when no result is ready, so a divide that is past its latency
no longer counts among those in flight.
"""

from typing import NamedTuple

from toolchain.sim.op import NOWHERE, Op
from toolchain.sim.timing.pipeline import MAX_WRITE_DELAY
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
        if op.unawaited and mask_of(op.unawaited) & (delayed if "h" in op.row.operands else unread):
            return None
        kept = ~mask_of([*op.waits, op.dest])
        loads, slow, delayed, unread = loads & kept, slow & kept, delayed & kept, unread & kept
        if (loads and op.name in ("STORE", "ATOMIC_FPADD")) or (
            op.name == "MOVINDRD" and delayed & selectable
        ):
            return None
        result = (op.dest != NOWHERE) << op.dest
        unread |= result
        if op.name == "LOAD":
            loads |= result
        elif op.latency > _QUICK_LATENCY:
            divides |= divides + (1 << op.latency - 1)  # the first free bit from there
        if op.name == "LOAD" or op.latency > _QUICK_LATENCY:
            slow |= result
            if min(slow.bit_count(), loads.bit_count() + divides.bit_count()) > _SAFE_IN_FLIGHT:
                return None
        if op.name == "LOAD" or op.latency > 1:
            delayed |= result
    return _Pending(loads, slow, delayed, unread, divides)
