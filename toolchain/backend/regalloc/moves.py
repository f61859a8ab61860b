"""Moves between the places that values live in, one at a time or all at once."""

from collections.abc import Iterable

from toolchain.backend.convention import SCRATCH
from toolchain.backend.mir.code import (
    UNDEFINED,
    Address,
    MFunction,
    MInst,
    Place,
    Rematerialized,
    StackObject,
)
from toolchain.support.source import Position


def move(function: MFunction, dest: Place, source: Place, position: Position | None) -> list[MInst]:
    """A move to the stack from anything but a register goes through the second scratch register."""
    roles = function.machine.roles
    if isinstance(dest, int):
        if isinstance(source, Rematerialized):
            return [function.materialize(dest, source.value, position)]
        if isinstance(source, StackObject):
            return [MInst(roles.load_word, (dest,), (function.base,), Address(source), position)]
        return [MInst(roles.move, (dest,), (source,), 0, position)]
    if isinstance(dest, Rematerialized):
        return []
    if isinstance(source, int):
        return [MInst(roles.store_word, (), (source, function.base), Address(dest), position)]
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
