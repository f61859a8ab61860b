"""Runs threads in C. Whatever is unusual there, the interpreter does, with its checks and its messages."""

from collections.abc import Mapping
from ctypes import addressof

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.thread import Thread
from toolchain.sim.translate.native.bridge import Bridge
from toolchain.sim.translate.native.clock import NativeClock, StoppedClock
from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.compiler import Compiler
from toolchain.sim.translate.native.planner import Planner
from toolchain.sim.translate.native.state import Arena, ClockRecord, Stop
from toolchain.sim.translate.native.stepper import Stepper


class NativeEngine:
    def __init__(self, chip: Chip, counts_cycles: bool, watchers: Mapping[int, Step]) -> None:
        """A thread whose number is in `watchers` is only interpreted, by that stand-in for `chip.step`."""
        self._chip = chip
        self._watchers = watchers
        self._is_timed = is_timed = counts_cycles or chip.program.sees_time()
        compiler, arena = Compiler(), Arena()
        self._code = code = Code(chip, Stepper(chip.machine, is_timed, compiler), is_timed)
        self._bridge = Bridge(chip, code, arena)
        self._planner = None if is_timed else Planner(code, self._bridge.record, compiler)
        for thread in chip.threads:
            if thread.number in watchers:
                continue
            if is_timed:
                thread.clock = clock = NativeClock(chip.timing, code, ClockRecord())
                clock.add_caches(arena)
            else:
                thread.clock = StoppedClock(chip.timing)
        self._threads = [self._bridge.thread_record(thread) for thread in chip.threads]

    def run(self, thread: Thread, end: int) -> bool:
        watcher = self._watchers.get(thread.number)
        while thread.executed < end and thread.status is None:
            if not watcher and (
                self._run_c(thread, end) != Stop.UNUSUAL or self._code.decode_around(thread.pc)
            ):
                continue
            if self._bridge.step(watcher or self._chip.step, thread).meaning is Action.AWAIT_BARRIER:
                return True
        return False

    def settle(self) -> None:
        if self._is_timed:
            self._code.settle(self._chip.timing.step_cache)

    def _run_c(self, thread: Thread, end: int) -> int:
        chip, record = self._bridge.record, self._threads[thread.number]
        if self._planner and chip.steps >= self._planner.next_review:
            self._planner.review()
        self._bridge.write_thread(thread, record)
        record.left = end - thread.executed
        stop: int = self._code.stepper.run(addressof(chip), addressof(record))
        thread.executed = end - record.left
        self._bridge.read_thread(thread, record)
        if stop == Stop.HAZARD and isinstance(thread.clock, NativeClock):
            thread.clock.judge(self._code.program[record.culprit])
        return stop
