"""Moves between the places that values live in, one at a time or all at once."""

from collections.abc import Iterable
from typing import NamedTuple

from toolchain.backend.convention import SCRATCH
from toolchain.backend.machine import (
    PURE,
    READS_LOCAL,
    UNDEFINED,
    WRITES_LOCAL,
    Address,
    Immediate,
    MFunction,
    MInst,
    StackObject,
)
from toolchain.support.source import Position


class Remade(NamedTuple):
    """A constant that has no place, and is made wherever it is needed."""

    value: Immediate


Place = int | StackObject | Remade


def move(function: MFunction, dest: Place, source: Place, position: Position | None) -> list[MInst]:
    """A move to the stack from anything but a register goes through the second scratch register."""
    if isinstance(dest, int):
        if isinstance(source, Remade):
            return [function.materialize(dest, source.value, position)]
        if isinstance(source, StackObject):
            return [MInst("LWI", (dest,), (function.base,), Address(source), READS_LOCAL, position)]
        return [MInst("MOV", (dest,), (source,), 0, PURE, position)]
    if isinstance(dest, Remade):
        return []
    if isinstance(source, int):
        return [MInst("SWI", (), (source, function.base), Address(dest), WRITES_LOCAL, position)]
    return move(function, SCRATCH[1], source, position) + move(function, dest, SCRATCH[1], position)


def parallel_move(
    function: MFunction, pairs: Iterable[tuple[Place, Place]], position: Position | None
) -> list[MInst]:
    """Moves (dest, source) as if all sources were read first. The first scratch register breaks cycles."""
    sources = {dest: source for dest, source in pairs if dest != source and source != UNDEFINED}
    readers: dict[Place, int] = {}
    for source in sources.values():
        readers[source] = readers.get(source, 0) + 1
    insts: list[MInst] = []

    def unwind(dest: Place) -> None:
        """Write a place that nothing waits to read, then whichever place that frees."""
        while dest in sources and not readers.get(dest):
            source = sources.pop(dest)
            insts.extend(move(function, dest, SCRATCH[0] if source == parked else source, position))
            readers[source] -= 1
            dest = source

    parked = None
    for dest in list(sources):
        unwind(dest)
    while sources:
        parked = next(iter(sources))
        insts += move(function, SCRATCH[0], parked, position)
        readers[parked] = 0
        unwind(parked)
    return insts
