"""Which bits of a thread's registers and local store were never written, and where each came from."""

from typing import NamedTuple

from toolchain.sim.checks.origins import Area, Origin
from toolchain.sim.core.formulas import WORD
from toolchain.target.registers import BY_NAME, COUNT

_UNWRITTEN = b"\xff"


class Taint(NamedTuple):
    mask: int  # of the bits that were never written
    origin: Origin


Taints = dict[int, Taint]  # by the place in the register file, where a lane has its own


class Shadow:
    """One thread's. `sources` has, by word, an unwritten word's area or the origin of one stored there."""

    def __init__(self, size: int, filled: int) -> None:
        given = {BY_NAME[name] for name in ("$TID", "$CID", "$L2ID")}
        self.taints = {register: Taint(WORD, Origin()) for register in range(COUNT) if register not in given}
        self.masks = bytearray(filled) + _UNWRITTEN * (size - filled)
        self.sources: dict[int, Area | Origin] = {}
        self.allocating: tuple[int, int, tuple[int, ...]] | None = None  # the depth, the size and the calls

    def forget(self, start: int, end: int, area: Area) -> None:
        if 0 < start < end <= len(self.masks):
            self.masks[start:end] = _UNWRITTEN * (end - start)
            self.sources.update(dict.fromkeys(range(start // 4, (end + 3) // 4), area))

    def at(self, address: int, size: int, reader: int) -> Taint | None:
        if not (mask := int.from_bytes(self.masks[address : address + size], "little")):
            return None
        first = address + ((mask & -mask).bit_length() - 1) // 8
        source = self.sources.get(first // 4)
        return Taint(mask, source if isinstance(source, Origin) else Origin(source, first, reader))

    def store(self, address: int, size: int, taint: Taint | None) -> None:
        """At most a word."""
        if address + size <= len(self.masks):
            self.masks[address : address + size] = (taint.mask if taint else 0).to_bytes(4, "little")[:size]
            if taint and taint.mask & (1 << 8 * size) - 1:
                self.sources[address // 4] = taint.origin
