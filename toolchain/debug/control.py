"""Starts a program, runs it on to its next stop, and goes back by running it again."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from toolchain.debug.breakpoints import Breakpoint, Goal, Hit, Watch
from toolchain.debug.process import Process
from toolchain.debug.values import Piece, store
from toolchain.sim.core.thread import Thread
from toolchain.sim.run import EngineMaker, Simulation
from toolchain.support.diagnostics import ToolError

Simulate = Callable[[Callable[[], bool], EngineMaker], Simulation]  # given a test of whether to show output


class Stop(NamedTuple):
    moment: int
    thread: int
    hits: list[Hit]
    has_arrived: bool = False  # at its goal
    is_interrupted: bool = False


class Edit(NamedTuple):
    """What `set var` did, which every replay must do again."""

    moment: int
    thread: int
    piece: Piece


class Control:
    def __init__(self, simulate: Simulate, holds: Callable[[Breakpoint, Thread], bool]) -> None:
        self.process: Process | None = None
        self.breakpoints: dict[int, Breakpoint] = {}
        self._simulate = simulate
        self._holds = holds
        self._edits: list[Edit] = []
        self._is_replaying = False

    @property
    def running(self) -> Process:
        if not self.process:
            raise ToolError("The program is not being run.")
        return self.process

    def start(self) -> None:
        self._edits = []
        self._restart()

    def kill(self) -> None:
        if self.process:
            self.process.kill()
        self.process = None

    def note_edit(self, thread: int, piece: Piece) -> None:
        self._edits.append(Edit(self.running.moment, thread, piece))

    def forward(self, goal: Goal | None = None) -> Stop:
        process = self.running
        if process.has_ended:
            raise ToolError("The program cannot go on after a fault; 'reverse-continue' goes back.")
        found: list[Hit] = []

        def on_hit(thread: Thread, hits: list[Hit]) -> bool:
            for hit in hits:
                breakpoint = hit.breakpoint
                breakpoint.hits += not hit.has_expired
                if breakpoint.ignored and not hit.has_expired:
                    breakpoint.ignored -= 1
                else:
                    found.append(hit)
            return bool(found)

        watch = Watch(process.chip, self.breakpoints.values(), self._holds, on_hit, goal)
        process.resume(watch, keeps_traps=bool(goal))
        is_interrupted, process.is_interrupted = process.is_interrupted, False
        return Stop(process.moment, process.thread.number, found, watch.has_arrived, is_interrupted)

    def backward(self) -> Stop:
        """To the last hit before now, or else to the start. One run finds that, and a second stops there."""
        now = self.running.moment + self.running.has_ended  # the instruction that faulted was not counted
        last = Stop(0, 0, [])

        def on_hit(thread: Thread, hits: list[Hit]) -> bool:
            nonlocal last
            hits = [hit for hit in hits if not hit.has_expired]
            if hits and self.running.moment < now:
                last = Stop(self.running.moment, thread.number, hits)
            return False

        breakpoints = list(self.breakpoints.values())
        if not (self._replay(now, breakpoints, on_hit) and self._replay(last.moment, [], on_hit)):
            last = Stop(self.running.moment, self.running.thread.number, [], is_interrupted=True)
        self._edits = [edit for edit in self._edits if edit.moment < last.moment]
        thread = self.running.chip.threads[last.thread]
        self.running.pass_over(thread)
        for hit in last.hits:
            hit.breakpoint.hits += 1
            hit.breakpoint.is_hit(self.running.chip, thread)
        return last

    def _replay(
        self, moment: int, breakpoints: list[Breakpoint], on_hit: Callable[[Thread, list[Hit]], bool]
    ) -> bool:
        """Returns whether it got there without an interruption."""
        process = self._restart()
        watch = partial(Watch, process.chip, breakpoints, self._holds, on_hit)
        self._is_replaying = True
        try:
            for edit in [*(each for each in self._edits if each.moment < moment), None]:
                process.resume(watch(until=edit.moment if edit else moment))
                if process.is_interrupted:
                    process.is_interrupted = False
                    return False
                if process.has_ended:
                    break
                if edit:
                    store(process.chip, process.chip.threads[edit.thread], edit.piece)
            return True
        finally:
            self._is_replaying = False

    def _restart(self) -> Process:
        self.kill()
        self.process = Process(partial(self._simulate, lambda: not self._is_replaying))
        return self.process
