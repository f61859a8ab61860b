"""What the `footprints` pass has found. It lasts until the optimiser ends, and is no part of the text."""

from collections.abc import Iterable

from attrs import field

from toolchain.ir.values import Value
from toolchain.support.records import record

# A footprint is a set of objects, as bits: one for each confined variable, and one for all other memory.
THE_REST = 1
EVERYTHING = -1


@record
class Footprints:
    confined: dict[Value, int] = field(factory=dict)  # each such variable's bit
    reads: dict[object, int] = field(factory=dict)  # by function
    writes: dict[object, int] = field(factory=dict)
    uncaptured: set[Value] = field(factory=set)  # the parameters of which no copy is kept or returned
    exclusive: set[Value] = field(factory=set)  # those that are the only way to their objects

    def of_objects(self, objects: Iterable[Value] | None) -> int:
        """None stands for any."""
        if objects is None:
            return EVERYTHING
        bits = 0
        for each in objects:
            bits |= self.confined.get(each, THE_REST)
        return bits
