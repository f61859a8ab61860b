"""Register allocation by priority, after Chow and Hennessy: what gains most for its length goes first.

Each point keeps a mask of its busy registers, so one pass over a range finds every register that is free for
it. A range that finds none lives on the stack, or if it is a constant is made again at each use. One that
meets only rare calls may be stored before each and loaded after, which spares the paths that make no call.
"""

from bisect import bisect_left

from toolchain.backend.convention import STANDARD
from toolchain.backend.mir.code import FIRST_VIRTUAL, MFunction, Place, Rematerialized, StackObject
from toolchain.backend.regalloc.coalesce import coalesce
from toolchain.backend.regalloc.moves import scratch_for
from toolchain.backend.regalloc.occupancy import Occupancy
from toolchain.backend.regalloc.ranges import CallSite, Liveness, Range
from toolchain.target.registers import mask_of, registers_in

_SAVE_AND_RESTORE = 2.0
_MOST_CALLS_MET = 6


def run(function: MFunction) -> bool:
    liveness = Liveness(function)
    coalesce(function, liveness.ranges)
    ranges = sorted(dict.fromkeys(liveness.ranges.values()), key=lambda each: -each.cost / each.length)
    allocator = _Allocator(function, liveness)
    spilled = [each for each in ranges if not allocator.assign(each)]
    function.intact = allocator.keep_callee_saved()

    places: list[Place] = [*range(FIRST_VIRTUAL), *[0] * (function.register_count - FIRST_VIRTUAL)]
    for register, each in liveness.ranges.items():
        if each.place is not None:
            places[register] = each.place
    for register, value in function.literals.items():
        places[register] = Rematerialized(value, register in function.vectors)
    for is_vector in (False, True):
        alike = [each for each in spilled if _is_vector(function, each) == is_vector]
        _spill(function, alike, places, liveness.points)
    function.places = places
    return True


class _Allocator:
    def __init__(self, function: MFunction, liveness: Liveness) -> None:
        self._function = function
        self._usable = function.allocatable & ~mask_of([function.base, *scratch_for(function, True)])
        self._unsaved = self._usable & function.callee_saved
        self._occupancy = Occupancy(liveness.points)
        self._calls = liveness.calls
        self._destroyed = Occupancy(liveness.points)
        for point, call, _ in liveness.calls:
            self._destroyed.take([(point, point + 1)], call.clobbers)
        # Unless the calls that destroy our caller's registers are rare, the prologue will save those anyway.
        costly = [site for site in liveness.calls if site.call.clobbers & self._unsaved]
        if (
            function.returns_twice
            or len(costly) > _MOST_CALLS_MET
            or sum(site.frequency for site in costly) >= 1
        ):
            for site in costly:
                self._unsaved &= ~site.call.clobbers
        # A hint is lost once a neighbour takes its register, so the others keep clear of these if they can.
        ranges = dict.fromkeys(liveness.ranges.values())
        self._hinted = mask_of([register for each in ranges for register in each.hints])

    def assign(self, each: Range) -> bool:
        vacant = self._usable & ~self._occupancy.during(each.spans)
        destroyed = self._destroyed.during(each.spans) if self._calls else 0
        if not _is_vector(self._function, each):
            vacant &= ~self._function.vector_bank
        else:  # a callee may save only lane 0 of the registers that it preserves
            vacant &= self._function.vector_bank & ~(STANDARD.preserved if destroyed else 0)
        safe = vacant & ~destroyed
        bit = self._choose(each, safe & ~self._unsaved)
        if not bit and safe != vacant:
            bit = self._save_around_calls(
                each, vacant & ~self._unsaved, _SAVE_AND_RESTORE if safe else each.cost
            )
        if not bit and each.cost > _SAVE_AND_RESTORE:
            bit = self._choose(each, safe)
        if bit:
            each.place = bit.bit_length() - 1
            self._occupancy.take(each.spans, bit)
            self._unsaved &= ~bit
        return bool(bit)

    def keep_callee_saved(self) -> int:
        """Save around rare calls those of the caller's registers that only they touch. Returns their mask."""
        slots: dict[int, Place] = {}
        for _, call, _ in self._calls:
            for register in registers_in(call.clobbers & self._unsaved):
                slots[register] = slots.get(register) or self._function.new_slot(
                    self._function.is_vector(register)
                )
                self._function.caller_saves.setdefault(call, {})[register] = slots[register]
        return self._unsaved

    def _choose(self, each: Range, free: int) -> int:
        for register in each.hints:
            if free >> register & 1:
                return 1 << register
        # A private function saves nothing, so what it takes of the saved registers some caller must save.
        choices = free & ~STANDARD.preserved or free
        choices = choices & ~self._hinted or choices
        # Ranges within a block count up and the others down. Then the register that a block's first
        # instructions write is seldom live on another path, and they can move into a delay slot.
        return choices and (1 << (choices.bit_length() - 1) if each.is_global else choices & -choices)

    def _save_around_calls(self, each: Range, free: int, other_cost: float) -> int:
        """Take a register that calls destroy, if saving it around them is the cheapest way."""
        met: list[CallSite] = []
        for start, end in each.spans:
            first = bisect_left(self._calls, start, key=lambda site: site.point)
            met += [site for site in self._calls[first : first + _MOST_CALLS_MET + 1] if site.point < end]
            if len(met) > _MOST_CALLS_MET:
                return 0
        cost = _SAVE_AND_RESTORE * sum(site.frequency for site in met)
        if not free or self._function.returns_twice or cost >= min(each.cost, other_cost):
            return 0
        bit = self._choose(each, free)
        slot = _rematerialized(self._function, each) or self._function.new_slot(
            _is_vector(self._function, each)
        )
        for site in met:
            if site.call.clobbers & bit:
                self._function.caller_saves.setdefault(site.call, {})[bit.bit_length() - 1] = slot
        return bit


def _is_vector(function: MFunction, each: Range) -> bool:
    return each.members[0] in function.vectors


def _rematerialized(function: MFunction, each: Range) -> Rematerialized | None:
    is_constant = len(each.members) == 1 and each.members[0] in function.constants
    return (
        Rematerialized(function.constants[each.members[0]], _is_vector(function, each))
        if is_constant
        else None
    )


def _spill(function: MFunction, spilled: list[Range], places: list[Place], points: int) -> None:
    """Ranges that do not meet share a stack slot."""
    occupancy = Occupancy(points)
    slots: list[StackObject] = []
    for each in spilled:
        if constant := _rematerialized(function, each):
            places[each.members[0]] = constant
            continue
        busy = (1 << len(slots)) - 1 if function.returns_twice else occupancy.during(each.spans)
        bit = ~busy & (busy + 1)
        occupancy.take(each.spans, bit)
        if bit.bit_length() > len(slots):
            slots.append(function.new_slot(_is_vector(function, each)))
        for member in each.members:
            places[member] = slots[bit.bit_length() - 1]
