"""One thread's timing on both generations: 2016 gives the cycles, and each has traps of its own."""

from toolchain.sim.core.op import Op
from toolchain.sim.core.scoreboard import Path, Scoreboard, Scoreboard2014, StepCache
from toolchain.sim.core.traps import Strictness
from toolchain.target.config import Config

_LONGER_THAN_ANY_LATENCY = 1 << 20


class Timing:
    """What the clocks of all threads share."""

    def __init__(self, config: Config, code_size: int, strictness: Strictness) -> None:
        self.config = config
        self.strictness = strictness
        self.is_profiled = False  # whether the threads' stacks must hear of calls that have returned
        self.step_cache = StepCache(code_size)
        self.step_cache_2014 = StepCache(code_size)


class Clock:
    def __init__(self, timing: Timing) -> None:
        self.scoreboard = Scoreboard(timing.config, timing.step_cache, timing.strictness)
        self.scoreboard_2014 = Scoreboard2014(timing.config, timing.step_cache_2014, timing.strictness)
        # What the instructions that have run but not been timed have touched.
        self.addresses: list[int] = []  # by loads
        self.selected: list[int] = []  # by indirect moves

    @property
    def now(self) -> int:
        return self.scoreboard.now

    def issue(self, op: Op) -> None:
        notes = self.addresses or self.selected
        self.scoreboard_2014.issue(op, iter(notes))
        self.scoreboard.issue(op, iter(notes))
        notes.clear()

    def in_l1(self, address: int, op: Op) -> bool:
        """Whether a word will be there when `op` issues."""
        return self.scoreboard.caches.in_l1(address, self.scoreboard.earliest_issue(op))

    def pending_load(self, address: int, op: Op) -> Op | None:
        return self.scoreboard.pending_load(address, op)

    def add_atomically(self, address: int) -> None:
        for scoreboard in (self.scoreboard, self.scoreboard_2014):
            scoreboard.caches.add_atomically(address, scoreboard.now)

    def follow(self, path: Path) -> None:
        addresses, selected = self.addresses, self.selected
        self.scoreboard_2014.follow(path, addresses, selected)
        self.scoreboard.follow(path, addresses, selected)
        addresses.clear()
        if selected:
            selected.clear()

    def follow_once(self, ops: list[Op]) -> None:
        """For a path that is not worth remembering."""
        for scoreboard in (self.scoreboard_2014, self.scoreboard):
            scoreboard.issue_all(ops, self.addresses, self.selected)
        self.addresses.clear()
        self.selected.clear()

    def lose_track(self) -> None:
        """After code that was not timed, take it that nothing is pending."""
        for scoreboard in (self.scoreboard_2014, self.scoreboard):
            scoreboard.skip(_LONGER_THAN_ANY_LATENCY)
        self.addresses.clear()
        self.selected.clear()
