"""Where a run's cycles went: by instruction, and along each call."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cache
from typing import NamedTuple

from attrs import define, frozen

from toolchain.sim.core.calls import CallStack
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.clock import Clock
from toolchain.sim.core.places import Places
from toolchain.sim.core.program import Program
from toolchain.support.source import Position


@frozen
class Cost:
    executions: int = 0
    stalls: int = 0  # the cycles spent waiting for sources
    conflicts: int = 0  # and those spent waiting for a unit, a bank, a barrier or a lock

    @property
    def cycles(self) -> int:
        return self.executions + self.stalls + self.conflicts

    def plus(self, other: "Cost") -> "Cost":
        return Cost(
            self.executions + other.executions, self.stalls + other.stalls, self.conflicts + other.conflicts
        )


@define
class Call:
    """The sum of the calls from one instruction to one target, with all that they called."""

    count: int = 0
    cycles: int = 0
    # Of a call from code with source lines into code without: the cycles there, less those of any calls back.
    library_cycles: int = 0


@frozen
class Profile:
    costs: dict[int, Cost]  # by address, in that order
    calls: Mapping[tuple[int, int], Call]  # by site and target, with the calls that became jumps
    places: Places
    program: Program
    threads: int
    has_conflicts: bool  # a lone thread usually has none, and then they are not shown

    def line(self, pc: int) -> Position | None:
        position = self.places.position(pc)
        return Position(position.file, position.line) if position and position.line else None

    @property
    def scope(self) -> str | None:
        """What the cycles are, where a reader could take them for the chip's."""
        if self.threads == 1:
            return None
        return f"cycles are summed over {self.threads} threads"


class Profiler:
    """Watches a chip that has not started, and whose threads have their final clocks."""

    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._calls: defaultdict[tuple[int, int], Call] = defaultdict(Call)
        has_lines = cache(chip.places.has_lines)
        self._stacks = [
            _TimedCallStack(chip.places, thread.clock, self._calls, has_lines) for thread in chip.threads
        ]
        for thread, stack in zip(chip.threads, self._stacks, strict=True):
            thread.calls = stack

    def finish(self) -> Profile:
        chip = self._chip
        counts = chip.timing.step_cache
        for stack in self._stacks:
            stack.close_down_to(-1)
        costs = {
            pc: Cost(runs, counts.stalls[pc], counts.conflicts[pc] + counts.fetch_conflicts[pc])
            for pc, runs in enumerate(counts.executions)
            if runs
        }
        calls = dict(sorted(self._calls.items()))
        has_conflicts = any(cost.conflicts for cost in costs.values())
        return Profile(costs, calls, chip.places, chip.program, len(chip.threads), has_conflicts)


class _Frame(NamedTuple):
    starts: dict[tuple[int, int], int]  # the cycle of its call, and of each jump that has taken it over
    callers_payer: Call | None


class _TimedCallStack(CallStack):
    def __init__(
        self,
        places: Places,
        clock: Clock,
        graph: defaultdict[tuple[int, int], Call],
        has_lines: Callable[[int], bool],
    ) -> None:
        super().__init__(places)
        self._clock = clock
        self._graph = graph
        self._has_lines = has_lines
        self._frames = [_Frame({}, None)]  # the start-up code's, and then one for each of `sites`
        self._payer: Call | None = None  # the call by which the thread has left the code that has lines
        self._paid_until = 0

    def enter(self, site: int, target: int) -> None:
        self.sites.append(site)
        self._frames.append(_Frame({}, self._payer))
        self.jump(site, target)

    def jump(self, site: int, target: int) -> None:
        call = self._graph[site, target]
        call.count += 1
        self._frames[-1].starts.setdefault((site, target), self._clock.now)
        if self._has_lines(target):
            self._change_payer(None)
        elif self._has_lines(site):
            self._change_payer(call)

    def leave(self, target: int) -> None:
        super().leave(target)
        self.close_down_to(len(self.sites))

    def limit_depth(self) -> None:
        super().limit_depth()
        del self._frames[1 : len(self._frames) - len(self.sites)]

    def close_down_to(self, depth: int) -> None:
        while len(self._frames) > depth + 1:
            starts, payer = self._frames.pop()
            for key, start in starts.items():
                self._graph[key].cycles += self._clock.now - start
            self._change_payer(payer)

    def _change_payer(self, payer: Call | None) -> None:
        now = self._clock.now
        if self._payer:
            self._payer.library_cycles += now - self._paid_until
        self._payer, self._paid_until = payer, now
