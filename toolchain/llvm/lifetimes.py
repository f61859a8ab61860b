"""When each stack slot is alive, from the calls of `llvm.lifetime.start` and `llvm.lifetime.end`."""

from typing import NamedTuple

from toolchain.ir import ops
from toolchain.ir.cfg import reverse_postorder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value


class Marker(NamedTuple):
    pointer: Value
    is_start: bool


def lifetimes(function: Function, markers: dict[Block, list[Marker]]) -> dict[Inst, int]:
    """With a bit for each start, for `share_slots`: slots clash if one starts while another is alive."""
    slots: dict[Inst, None] = {}
    for pointer, is_start in (marker for each in markers.values() for marker in each):
        if is_start and isinstance(pointer, Inst) and pointer.op is ops.ALLOCA:
            slots[pointer] = None
        elif is_start:
            return {}  # a `phi`, perhaps, which could start any slot
    found = dict.fromkeys(slots, 0)
    moment = 1
    for block, alive in _alive_on_entry(function, markers).items():
        for marker in markers.get(block, ()):
            alive = _after(marker, alive)
            if marker.is_start:
                found.update({slot: found[slot] | moment for slot in alive})
                moment <<= 1
    return found


def _after(marker: Marker, alive: frozenset[Inst]) -> frozenset[Inst]:
    if not isinstance(marker.pointer, Inst):
        return alive
    return alive | {marker.pointer} if marker.is_start else alive - {marker.pointer}


def _alive_on_entry(function: Function, markers: dict[Block, list[Marker]]) -> dict[Block, frozenset[Inst]]:
    """The slots that may be alive, on some path."""
    on_entry: dict[Block, frozenset[Inst]] = dict.fromkeys(reverse_postorder(function), frozenset())
    changed = True
    while changed:
        changed = False
        for block, alive in on_entry.items():
            for marker in markers.get(block, ()):
                alive = _after(marker, alive)
            for successor in block.succs:
                if not alive <= on_entry[successor]:
                    on_entry[successor] |= alive
                    changed = True
    return on_entry
