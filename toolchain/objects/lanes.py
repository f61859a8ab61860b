"""Whether code could lose lanes on simtrax 2016, and the start-up code after which it cannot.

Results wait there in a ring. An entry carries lanes 1 to 3 only once a vector result has opened it, so a
vector result that takes over a scalar one's entry may lose them.
"""

from collections.abc import Iterable

from toolchain.objects.code import decode, encode
from toolchain.objects.image import Encoded
from toolchain.target.machine import Machine
from toolchain.target.registers import RESULTS

RING_ENTRIES = 1000
_UNROLLING = 50


def registers_at_risk(machine: Machine, code: Iterable[Encoded], scalars: Iterable[int] = ()) -> set[int]:
    """Those whose upper lanes matter and that take scalar results too, as `scalars` are known to."""
    scalars = set(scalars)
    feeders: dict[int, set[int]] = {}
    waiting: set[int] = set()
    for encoded in set(code):
        row, operands = decode(machine, encoded)
        sources = [operands[place] for place in row.places("R")]
        if row.crosses_lanes:
            waiting.update(sources)
        for place in row.places("DT"):
            feeders.setdefault(operands[place], set()).update(sources)
        scalars.update([operands[place] for place in row.places("dt")], row.implicit_results)
        if row.indexed_operand in row.results:
            scalars.update(range(machine.features.registers))
    vectors: set[int] = set()
    while waiting:
        vectors |= waiting
        waiting = {source for register in waiting for source in feeders.get(register, ())} - vectors
    return vectors & scalars


def open_ring(machine: Machine, origin: int) -> list[Encoded]:
    """Code for `origin` that passes a vector result through every entry."""
    lanes, (counter, other) = machine.lanes, RESULTS
    assert lanes
    return [
        encode(lanes.splat, counter, RING_ENTRIES // _UNROLLING - 1),
        *[encode(lanes.splat, other, 0)] * (_UNROLLING - 1),
        encode(machine.roles.branch_if_true, counter, origin + 1),
        encode(lanes.add_immediate, counter, counter, -1),
    ]
