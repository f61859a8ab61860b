"""Runs all threads together, cycle by cycle, on a model of their contention."""

from collections.abc import Callable
from typing import Protocol

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Blocked, Trap
from toolchain.sim.timing.counts import Counts
from toolchain.sim.timing.demands import slots
from toolchain.sim.timing.memory import MAX_BACKLOG
from toolchain.support.diagnostics import Diagnostic

# The model is of simtrax 2016. One thread is also timed alone, for the traps of 2014.
JUDGED_FOR_2014 = 0

_ATTEMPTS_AT_A_TIME = 100_000
_NEVER = 2**63 - 1


class Model(Protocol):
    @property
    def now(self) -> int: ...

    @property
    def executed(self) -> int: ...

    @property
    def has_halted(self) -> bool: ...

    def advance(self, end: int, limit: int) -> None:
        """Run until cycle `end`, or until all cores have halted. Past `limit` instructions, trap."""

    def settle(self) -> Counts:
        """Also bring each address's counts, and each thread's calls, up to date."""


class Lockstep:
    def __init__(
        self, chip: Chip, model: Model, max_instructions: int | None, stop_cycle: int | None
    ) -> None:
        self.model = model
        self._chip = chip
        self._limit = _NEVER if max_instructions is None else min(max_instructions, _NEVER)
        self._stop_cycle = stop_cycle or _NEVER

    @property
    def executed(self) -> int:
        return self.model.executed

    @property
    def has_ended(self) -> bool:
        return self.model.has_halted or self.model.now == self._stop_cycle

    def run(self, goes_on: Callable[[], bool]) -> Diagnostic | None:
        """Run to the end, or else return the fault. `goes_on` is asked many times a second."""
        try:
            return self._run(goes_on)
        except Trap as trap:
            self.model.settle()
            return self._chip.reporter.fault(self._chip.current, str(trap), trap.pc, trap.inside)

    def _run(self, goes_on: Callable[[], bool]) -> Diagnostic | None:
        chip, model = self._chip, self.model
        stride = 1 + _ATTEMPTS_AT_A_TIME // len(chip.threads)
        patience = self._longest_wait()
        idle_since = 0
        while not self.has_ended and goes_on():
            before = model.executed
            model.advance(min(model.now + stride, self._stop_cycle), self._limit)
            if model.executed > before:
                idle_since = model.now
            elif model.now - idle_since > patience and not self.has_ended:
                model.settle()
                running = [thread for thread in chip.threads if thread.status is None]
                return chip.reporter.deadlock([(thread, self._wait_of(thread)) for thread in running])
        return None

    def _longest_wait(self) -> int:
        """More cycles than can pass without an issue, unless there will be no other."""
        chip, config = self._chip, self._chip.timing.config
        load = 2 * (config.l1.latency + config.l2.latency) + config.memory_latency
        backlog = MAX_BACKLOG + (1 << config.l2.line_shift)
        return max(chip.machine.latencies.values()) + load + backlog + chip.shape.all_threads

    def _wait_of(self, thread: Thread) -> str:
        chip = self._chip
        chip.current = thread
        op = chip.program[thread.pc]
        if chip.global_unit.holds_up(thread, op):
            try:
                chip.step(thread)
            except Blocked as wait:
                return str(wait)
        for name in slots(op.row):
            if not chip.machine.units[name].count:
                return f"for the unit {name}, of which there is none"
        if "L1" in op.row.units:
            return "for main memory, whose bandwidth is under a word a cycle for each L2"
        return "for its core, which has halted"
