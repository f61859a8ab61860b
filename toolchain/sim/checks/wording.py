"""How a check's message names a second place in the program."""

from collections.abc import Iterable

from toolchain.sim.core.places import Places


def place_of(places: Places, addresses: Iterable[int]) -> str:
    """`addresses` has an instruction and then its callers. The first with a line is shown."""
    addresses = list(addresses)
    for pc in addresses:
        function, position = places.frames(pc)[0]
        if position:
            return f"in {function} at {position.file}:{position.line}"
    return f"in {places.name(addresses[0])} at instruction {addresses[0]}"
