"""Where a run's cycles went: by instruction, and along each call."""

from typing import NamedTuple

from toolchain.sim.calls import CallStack
from toolchain.sim.places import Places
from toolchain.sim.program import Program
from toolchain.sim.timing.clock import Clock


class Cost(NamedTuple):
    executions: int = 0
    stalls: int = 0  # the cycles spent waiting for sources

    @property
    def cycles(self) -> int:
        return self.executions + self.stalls

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.executions + other.executions, self.stalls + other.stalls)


class Call:
    """The sum of the calls from one instruction to one target, with all that they called."""

    __slots__ = ("count", "cycles")

    def __init__(self) -> None:
        self.count = self.cycles = 0


class CallCosts(dict[tuple[int, int], Call]):
    """By site and target."""

    def __missing__(self, key: tuple[int, int]) -> Call:
        call = self[key] = Call()
        return call


class Profile(NamedTuple):
    costs: dict[int, Cost]  # by address, in that order
    calls: CallCosts
    places: Places
    program: Program


class ProfiledCallStack(CallStack):
    def __init__(self, places: Places, clock: Clock, graph: CallCosts) -> None:
        super().__init__(places)
        self._pipeline = clock.pipeline
        self._graph = graph
        self._open: list[tuple[Call, int]] = []  # each with the cycle at which it began

    def enter(self, site: int, target: int) -> None:
        self.sites.append(site)
        call = self._graph[site, target]
        call.count += 1
        self._open.append((call, self._pipeline.now))

    def leave(self, target: int) -> None:
        super().leave(target)
        self._close(len(self.sites))

    def limit_depth(self) -> None:
        super().limit_depth()
        del self._open[: len(self._open) - len(self.sites)]

    def finish(self) -> None:
        self._close(0)

    def _close(self, depth: int) -> None:
        while len(self._open) > depth:
            call, start = self._open.pop()
            call.cycles += self._pipeline.now - start
