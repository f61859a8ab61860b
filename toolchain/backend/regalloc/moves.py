"""Moves between the places that values live in, one at a time or all at once."""

from collections.abc import Iterable, Sequence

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
from toolchain.target.registers import registers_in


def scratch_for(function: MFunction, is_vector: bool) -> Sequence[int]:
    """Vectors have the first of their bank."""
    return registers_in(function.vector_bank)[: len(SCRATCH)] if is_vector else SCRATCH


def move(function: MFunction, dest: Place, source: Place, position: Position | None) -> list[MInst]:
    """A move to the stack from anything but a register goes through the second scratch register."""
    roles, lanes = function.machine.roles, function.machine.lanes
    if isinstance(dest, int):
        if isinstance(source, Rematerialized):
            return [function.materialize(dest, source.value, position)]
        if isinstance(source, StackObject):
            load = lanes.load if lanes and function.is_vector(source) else roles.load_word
            return [MInst(load, (dest,), (function.base,), Address(source), position)]
        copy = lanes.move if lanes and function.is_vector(dest) else roles.move
        return [MInst(copy, (dest,), (source,), 0, position)]
    if isinstance(dest, Rematerialized):
        return []
    if isinstance(source, int):
        store = lanes.store if lanes and function.is_vector(dest) else roles.store_word
        return [MInst(store, (), (source, function.base), Address(dest), position)]
    scratch = scratch_for(function, function.is_vector(source))[1]
    return move(function, scratch, source, position) + move(function, dest, scratch, position)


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
            insts.extend(move(function, dest, parking if source == parked else source, position))
            readers[source] -= 1
            dest = source

    parked, parking = None, SCRATCH[0]
    for dest in list(sources):
        unwind(dest)
    while sources:
        parked = next(iter(sources))
        parking = scratch_for(function, function.is_vector(parked))[0]
        insts += move(function, parking, parked, position)
        readers[parked] = 0
        unwind(parked)
    return insts
