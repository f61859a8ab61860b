"""Runs threads by interpreting cold code and entering the regions that are translated."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.thread import Thread

if TYPE_CHECKING:
    from toolchain.sim.translate.python.planner import Planner
    from toolchain.sim.translate.python.region import Region

_FIRST_REVIEW = 1000  # a program shorter than this never loads the translator


class PythonEngine:
    def __init__(self, chip: Chip, counts_cycles: bool, watchers: Mapping[int, Step]) -> None:
        """A thread whose number is in `watchers` is only interpreted, by that stand-in for `chip.step`."""
        self._chip = chip
        self._counts_cycles = counts_cycles
        self._watchers = watchers
        self._planner: Planner | None = None
        self._entries: dict[int, Region] = {}
        self._until_review = _FIRST_REVIEW

    def run(self, thread: Thread, end: int) -> bool:
        step = self._watchers.get(thread.number, self._chip.step)
        entries = {} if thread.number in self._watchers else self._entries
        barrier = Action.AWAIT_BARRIER
        while thread.executed < end and thread.status is None:
            if thread.pc in entries and thread.branch is None:
                entries[thread.pc].run(thread, end - thread.executed)
                if thread.executed >= end:
                    break
            op = step(thread)
            self._until_review -= 1
            if self._until_review <= 0:
                self._review(thread)
            if op.meaning is barrier:
                return True
        return False

    def settle(self) -> None:
        self._chip.timing.step_cache.settle()

    def _review(self, thread: Thread) -> None:
        if self._planner is None:
            from toolchain.sim.translate.python.planner import Planner

            is_timed = self._counts_cycles or self._chip.program.sees_time()
            self._planner = Planner(self._chip, self._entries, is_timed)
        self._until_review = self._planner.review(thread)
