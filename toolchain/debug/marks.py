"""Where the lines of optimised code start, and where it has left memory behind the source."""

from collections import defaultdict
from collections.abc import Iterable

from toolchain.objects.image import ImageSymbol
from toolchain.objects.marks import ALL_MEMORY, Kind, Row
from toolchain.sim.core.places import Places


class Marks:
    def __init__(self, rows: Iterable[Row], places: Places) -> None:
        self._places = places
        # By address, and then by how many of the calls inlined there the line has not entered.
        self.stops: dict[int, dict[int, Kind]] = {}
        self._stale: defaultdict[int, set[int]] = defaultdict(set)  # the addresses, for each variable
        for kind, start, stop, number in rows:
            addresses = range(start, min(stop, len(places.image.code)))
            if kind is Kind.STALE:
                self._stale[number].update(addresses)
                continue
            for address in addresses:
                if (position := places.position(address)) and number <= len(position.inlined):
                    self.stops.setdefault(address, {})[number] = kind
        self._covered = set(map(places.function, self.stops))

    def covers(self, function: ImageSymbol | None) -> bool:
        return function in self._covered

    def lines_in(self, file: str) -> dict[int, dict[int, int]]:
        """Each one's sites. Those where control comes back to it count only if there are no others."""
        found: dict[Kind, defaultdict[int, dict[int, int]]] = {kind: defaultdict(dict) for kind in Kind}
        for address, kinds in sorted(self.stops.items()):
            for hidden, kind in sorted(kinds.items()):
                at = self._places.frames(address)[hidden].position
                if at and at.file == file:
                    found[kind][at.line][address] = hidden
        return {**found[Kind.AGAIN], **found[Kind.LINE]}

    def is_stale(self, variable: int | None, points: Iterable[int]) -> bool:
        """Whether the code at any of these has put off a store to the variable at this address."""
        anything, own = self._stale[ALL_MEMORY], self._stale.get(variable or ALL_MEMORY, ())
        return any(point in anything or point in own for point in points)
