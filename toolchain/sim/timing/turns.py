"""The order of many threads when nothing models their contention: each takes a turn, round and round."""

from collections.abc import Callable
from typing import Protocol

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Blocked, Trap, past_limit
from toolchain.support.diagnostics import Diagnostic

# Turns start short, so that even a little work is shared among the threads, and grow.
_FIRST_TURN = 8
_LONGEST_TURN = 150_000


class Engine(Protocol):
    def run(self, thread: Thread, end: int) -> bool:
        """Run until it has halted or executed exactly `end`. Stop after a barrier, and return True."""

    def settle(self) -> None:
        """Bring each address's counts, in the chip's `timing`, up to date."""


class RoundRobin:
    def __init__(self, chip: Chip, engine: Engine, max_instructions: int | None) -> None:
        self.executed = 0
        self._chip = chip
        self.engine = engine
        self._limit = max_instructions
        self._waits: dict[int, str] = {}  # what each blocked thread waits for
        # How far a thread may get past a barrier before the others have seen it open. Within a core simtrax
        # lets the waiting threads go first. Other cores may lag, the longer the more threads they have, so
        # that two barriers in a row on one register deadlock.
        self._head_start = (chip.shape.all_threads - chip.shape.threads) // 4

    @property
    def has_ended(self) -> bool:
        return all(thread.status is not None for thread in self._chip.threads)

    def run(self, goes_on: Callable[[], bool]) -> Diagnostic | None:
        """Run until every thread has halted, or else return the fault. `goes_on` is asked after each turn."""
        chip = self._chip
        turn = _FIRST_TURN if len(chip.threads) > 1 else _LONGEST_TURN
        while running := [thread for thread in chip.threads if thread.status is None]:
            before = self.executed
            for thread in running:
                chip.current = thread
                try:
                    self._take_turn(thread, turn)
                except Trap as trap:
                    return chip.reporter.fault(thread, str(trap), trap.pc, trap.inside)
                if not goes_on():
                    return None
            if self.executed == before:
                return chip.reporter.deadlock([(each, self._waits[each.number]) for each in running])
            turn = min(turn + turn // 4, _LONGEST_TURN)
        return None

    def _take_turn(self, thread: Thread, length: int) -> None:
        before = thread.executed
        if self._limit is not None:
            length = min(length, self._limit - self.executed)
        try:
            self._advance(thread, before + length)
        except Blocked as wait:
            self._waits[thread.number] = str(wait)
        finally:
            self.executed += thread.executed - before
        thread.calls.limit_depth()
        self._check_limit()

    def _advance(self, thread: Thread, end: int) -> None:
        if self.engine.run(thread, end):
            end = min(end, thread.executed + self._head_start)
            while thread.executed < end and thread.status is None:
                self.engine.run(thread, end)

    def _check_limit(self) -> None:
        if self.executed == self._limit and not self.has_ended:
            raise past_limit(self._limit)
