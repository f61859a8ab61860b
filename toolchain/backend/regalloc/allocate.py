"""Register allocation by priority, after Chow and Hennessy: what gains most for its length goes first.

Each point keeps a mask of its busy registers, so one pass over a range finds every register that is free for
it. A range that finds none lives on the stack, or if it is a constant is made again at each use.
"""

from toolchain.backend.convention import Conventions
from toolchain.backend.machine import FIRST_VIRTUAL, MFunction, StackObject, mask_of
from toolchain.backend.regalloc.coalesce import coalesce
from toolchain.backend.regalloc.moves import Place, Remade
from toolchain.backend.regalloc.occupancy import Occupancy
from toolchain.backend.regalloc.ranges import Liveness, Range

_SAVE_AND_RESTORE = 2.0


def allocate(function: MFunction, conventions: Conventions) -> list[Place]:
    """The place of each register, by its number."""
    liveness = Liveness(function)
    coalesce(function, liveness.ranges)
    ranges = sorted(dict.fromkeys(liveness.ranges.values()), key=lambda each: -each.cost / each.length)
    allocator = _Allocator(function, conventions, liveness)
    spilled = [each for each in ranges if not allocator.assign(each)]

    places: list[Place] = [*range(FIRST_VIRTUAL), *[0] * (function.register_count - FIRST_VIRTUAL)]
    for register, each in liveness.ranges.items():
        if each.place is not None:
            places[register] = each.place
    for register, value in function.loose.items():
        places[register] = Remade(value)
    _spill(function, spilled, places, liveness.points)
    return places


class _Allocator:
    def __init__(self, function: MFunction, conventions: Conventions, liveness: Liveness) -> None:
        self._usable = conventions.allocatable & ~(1 << function.base)
        self._unsaved = self._usable & conventions.of(function.source).preserved
        self._occupancy = Occupancy(liveness.points)
        for point, call in liveness.calls:
            self._occupancy.take([(point, point + 1)], call.imm.clobbers)
            self._unsaved &= ~call.imm.clobbers
        # A hint is lost once a neighbour takes its register, so the others keep clear of these if they can.
        ranges = dict.fromkeys(liveness.ranges.values())
        self._hinted = mask_of([register for each in ranges for _, register in each.hints])

    def assign(self, each: Range) -> bool:
        free = self._usable & ~self._occupancy.during(each.spans)
        bit = self._choose(each, free)
        if bit:
            each.place = bit.bit_length() - 1
            self._occupancy.take(each.spans, bit)
            self._unsaved &= ~bit
        return bool(bit)

    def _choose(self, each: Range, free: int) -> int:
        for _, register in each.hints:
            if free >> register & 1:
                return 1 << register
        cheap = free & ~self._unsaved
        choices = cheap & ~self._hinted or cheap or (free if each.cost > _SAVE_AND_RESTORE else 0)
        # Ranges within a block count up and the others down. Then the register that a block's first
        # instructions write is seldom live on another path, and they can move into a delay slot.
        return choices and (1 << (choices.bit_length() - 1) if each.is_global else choices & -choices)


def _spill(function: MFunction, spilled: list[Range], places: list[Place], points: int) -> None:
    """Ranges that do not meet share a stack slot."""
    occupancy = Occupancy(points)
    slots: list[StackObject] = []
    for each in spilled:
        if len(each.members) == 1 and each.members[0] in function.constants:
            places[each.members[0]] = Remade(function.constants[each.members[0]])
            continue
        busy = (1 << len(slots)) - 1 if function.returns_twice else occupancy.during(each.spans)
        bit = ~busy & (busy + 1)
        occupancy.take(each.spans, bit)
        if bit.bit_length() > len(slots):
            slots.append(function.new_object(4))
        for member in each.members:
            places[member] = slots[bit.bit_length() - 1]
