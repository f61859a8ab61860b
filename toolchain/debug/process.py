"""A run that can be stopped before any instruction, and that goes on as if it had not been.

The simulator runs in a host thread of its own, which takes turns with the debugger's, so that its scheduler
keeps its place. The count of all instructions so far, the *moment*, names one state of the whole chip.
"""

import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Protocol

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Trap
from toolchain.sim.run import EngineMaker, Simulation
from toolchain.sim.settings import Settings
from toolchain.sim.timing.turns import Engine
from toolchain.sim.translate.python.engine import PythonEngine
from toolchain.support.diagnostics import ToolError

_WAKE_SECONDS = 0.05


class Observer(Protocol):
    """It sees the instructions at `traps`, and all of one thread's. The rest run translated."""

    traps: set[int]
    stepped: int | None
    until: int | None  # a moment to stop at

    def stops_before(self, thread: Thread) -> bool:
        """Asked once, however often the instruction has to wait."""

    def stops_after(self, thread: Thread, run: Callable[[], object]) -> bool:
        """`run` runs the instruction."""


class _Reached(Exception):
    """The interpreter has come to a trap."""


class _Killed(Exception):
    pass


class Process:
    def __init__(self, simulate: Callable[[EngineMaker], Simulation]) -> None:
        self.moment = 0
        self.is_interrupted = False  # a signal handler may set it
        self.is_running = self.has_ended = False
        self.fault_pc: int | None = None  # where that is not the thread's own
        self._planted: dict[Op, bool] = {}  # with whether each is flawed in itself
        self._asked: dict[int, int] = {}  # for each thread, its count when the observer was last asked
        self._orders: SimpleQueue[Observer | None] = SimpleQueue()
        self._reports: SimpleQueue[Exception | None] = SimpleQueue()
        self._engine: Engine | None = None
        self.simulation = simulate(self._attach)
        if not self._engine:
            raise ToolError("the debugger cannot model contention: drop the options that count cycles")
        self.chip: Chip = self.simulation.chip
        self.thread: Thread = self.chip.threads[0]  # the one that ran last
        self._worker: threading.Thread = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def resume(self, observer: Observer, keeps_traps: bool = False) -> None:
        """Run until it stops or ends. Keeping old traps saves translating again if they come back."""
        self._plant(observer.traps, keeps_traps)
        self.is_running = True
        self._orders.put(observer)
        failure = self._await_report()
        self.is_running = False
        if failure:
            raise failure

    def pass_over(self, thread: Thread) -> None:
        """Do not ask about the instruction that it is at."""
        self._asked[thread.number] = thread.executed

    def kill(self) -> None:
        self.is_interrupted = True  # in case a signal has ended the debugger while this was running
        self._orders.put(None)
        self._worker.join()

    def _await_report(self) -> Exception | None:
        """A signal that comes just before the wait, or to the other thread, is handled only on waking."""
        while True:
            with suppress(Empty):
                return self._reports.get(timeout=_WAKE_SECONDS)

    def _attach(self, chip: Chip, settings: Settings, watchers: Mapping[int, Step]) -> Engine:
        self._step, self._watchers = chip.step, watchers
        chip.step = partial(self._unless_trapped, chip.step)
        guarded = {number: partial(self._unless_trapped, step) for number, step in watchers.items()}
        self._new_engine = partial(PythonEngine, chip, settings.counts_cycles, guarded)
        self._engine = self._new_engine()
        return self

    def _plant(self, traps: Collection[int], keeps_old: bool) -> None:
        """The translator leaves a flawed instruction to the interpreter."""
        program = self.chip.program
        self._traps = traps
        for op in [op for op in self._planted if not keeps_old and op.pc not in traps]:
            op.is_flawed = self._planted.pop(op)
        if any(pc in program and program[pc] not in self._planted for pc in traps):
            self.settle()
            self._engine = self._new_engine()
        for op in map(program.__getitem__, traps):
            self._planted.setdefault(op, op.is_flawed)
            op.is_flawed = True

    # All below runs in the simulator's host thread.

    def _work(self) -> None:
        failure = None
        try:
            self._await_order()
            self.simulation.run()
        except _Killed:
            return
        except Exception as error:
            failure = error
        self.has_ended = True
        self._reports.put(failure)

    def _await_order(self) -> None:
        if not (observer := self._orders.get()):
            raise _Killed
        self._observer = observer

    def _stop(self) -> None:
        self._reports.put(None)
        self._await_order()

    def run(self, thread: Thread, end: int) -> bool:
        """As an `Engine`."""
        while thread.executed < end and thread.status is None:
            self.thread, observer = thread, self._observer
            is_observed = thread.pc in self._traps or thread.number == observer.stepped
            if self.is_interrupted or self.moment == observer.until or (is_observed and self._asks(thread)):
                self._stop()
            elif self._run_one(thread) if is_observed else self._run_freely(thread, end):
                return True
        return False

    def settle(self) -> None:
        assert self._engine
        self._engine.settle()

    def _asks(self, thread: Thread) -> bool:
        is_new = self._asked.get(thread.number) != thread.executed
        self.pass_over(thread)
        return is_new and self._observer.stops_before(thread)

    def _run_one(self, thread: Thread) -> bool:
        op = self.chip.program[thread.pc]
        step = partial(self._watchers.get(thread.number, self._step), thread)
        if self._observer.stops_after(thread, partial(self._counted, thread, step)):
            self._stop()
        return op.meaning is Action.AWAIT_BARRIER

    def _run_freely(self, thread: Thread, end: int) -> bool:
        assert self._engine
        if self._observer.until is not None:
            end = min(end, thread.executed + self._observer.until - self.moment)
        try:
            return bool(self._counted(thread, partial(self._engine.run, thread, end)))
        except _Reached:
            return False

    def _counted(self, thread: Thread, run: Callable[[], object]) -> object:
        before = thread.executed
        try:
            return run()
        except Trap as trap:
            self.fault_pc = trap.pc
            raise
        finally:
            self.moment += thread.executed - before

    def _unless_trapped(self, step: Step, thread: Thread) -> Op:
        if thread.pc in self._traps:
            raise _Reached
        return step(thread)
