"""The whole machine: its units, its threads, and the scheduler that takes turns among them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from toolchain.objects.image import Image
from toolchain.scene.memory import MainMemory
from toolchain.sim.calls import CallStack
from toolchain.sim.console import Console, Sink
from toolchain.sim.faults import FaultReporter
from toolchain.sim.interpreter import Interpreter
from toolchain.sim.local_store import LocalStore
from toolchain.sim.op import Op
from toolchain.sim.pixels import PixelWatch
from toolchain.sim.places import Places
from toolchain.sim.profile import CallCosts, ProfiledCallStack
from toolchain.sim.program import Program
from toolchain.sim.settings import Settings
from toolchain.sim.shared import GlobalUnit, MemoryUnit
from toolchain.sim.thread import Thread
from toolchain.sim.thread_unit import ThreadUnit
from toolchain.sim.timing.clock import Clock, Timing
from toolchain.sim.traps import Blocked, Strictness, Trap
from toolchain.support.diagnostics import Diagnostic
from toolchain.target.instructions import BY_NAME

if TYPE_CHECKING:
    from toolchain.sim.translate.planner import Planner
    from toolchain.sim.translate.region import Region

# Turns start short, so that even a little work is shared among the threads, and grow.
_FIRST_TURN = 8
_LONGEST_TURN = 50_000
_FIRST_REVIEW = 1000  # a program shorter than this never loads the translator


def _discard(output: object) -> None:
    pass


class Channels(NamedTuple):
    """Where a run's output goes as it happens."""

    stdout: Sink = _discard
    stderr: Sink = _discard
    warn: Callable[[Diagnostic], object] = _discard
    trace: Callable[[str], object] = _discard
    after_turn: Callable[["Machine"], object] = _discard


class Machine:
    def __init__(self, image: Image, settings: Settings, memory: MainMemory, channels: Channels) -> None:
        self.settings = settings
        self.memory = memory
        self.places = Places(image)
        self.reporter = FaultReporter(self.places, settings)
        self.pixels = PixelWatch(memory, settings)
        self.call_costs = CallCosts()
        self.executed = 0
        self._channels = channels
        strictness = Strictness(settings.lenient, self._warn)
        self.timing = Timing(settings.config, len(image.code), strictness)
        self.thread_unit = ThreadUnit(strictness)
        self._local_store = LocalStore(image)
        units = (
            self.thread_unit,
            self._local_store,
            MemoryUnit(memory, self.pixels, strictness, settings),
            GlobalUnit(settings.all_threads, strictness),
            Console(channels.stdout, channels.stderr, self._local_store, strictness),
        )
        handlers = {name: handler for unit in units for name, handler in unit.handlers().items()}
        self.program = Program(image, settings, self._local_store, handlers)
        self._interpreter = Interpreter(self.program, strictness)
        self.threads = [self._new_thread(number, image) for number in range(settings.all_threads)]
        self.current = self.threads[0]
        self._image = image
        self._planner: Planner | None = None
        self._entries: dict[int, Region] = {}
        self._until_review = _FIRST_REVIEW
        self._waits: dict[int, str] = {}  # what each blocked thread waits for

    def run(self) -> Diagnostic | None:
        """Run until every thread has halted, or else return the fault."""
        try:
            return self._take_turns()
        except Trap as trap:
            return self.reporter.fault(self.current, str(trap), trap.pc)

    def _new_thread(self, number: int, image: Image) -> Thread:
        clock = Clock(self.timing)
        profiled = self.settings.profile
        calls = ProfiledCallStack(self.places, clock, self.call_costs) if profiled else CallStack(self.places)
        return Thread(number, image, self.settings, clock, calls)

    def _warn(self, cause: str, pc: int) -> None:
        self._channels.warn(self.reporter.warning(self.current.number, cause, pc))

    def _take_turns(self) -> Diagnostic | None:
        turn = _FIRST_TURN if len(self.threads) > 1 else _LONGEST_TURN
        while running := [thread for thread in self.threads if thread.status is None]:
            before = self.executed
            for thread in running:
                self.current = thread
                self._take_turn(thread, turn)
                self._channels.after_turn(self)
            if self.executed == before:
                return self.reporter.deadlock([(each, self._waits[each.number]) for each in running])
            turn = min(turn + turn // 4, _LONGEST_TURN)
        return None

    def _take_turn(self, thread: Thread, length: int) -> None:
        limit, before = self.settings.max_instructions, thread.executed
        if limit is not None:
            length = min(length, limit - self.executed)
        try:
            self._advance(thread, before + length)
        except Blocked as wait:
            self._waits[thread.number] = str(wait)
        finally:
            self.executed += thread.executed - before
        thread.calls.limit_depth()
        if limit is None or self.executed < limit:
            return
        if self.executed > limit or any(each.status is None for each in self.threads):
            raise Trap(f"the program is past the limit of {limit} instructions")

    def _advance(self, thread: Thread, end: int) -> None:
        entries = self._entries
        step: Callable[[Thread], Op] = self._interpreter.step
        if thread.number == self.settings.traced_thread:
            entries, step = {}, self._interpreter.tracer(self.places, self._channels.trace)
        while thread.executed < end and thread.status is None:
            if thread.pc in entries and thread.branch is None:
                entries[thread.pc].run(thread, end - thread.executed)
                if thread.executed >= end:
                    return
            if step(thread).name == "BARRIER":
                entries, end = {}, min(end, thread.executed + self._head_start())
            self._until_review -= 1
            if self._until_review <= 0:
                self._review(thread)

    def _head_start(self) -> int:
        """How far a thread may get past a barrier before the others have seen it open.

        Within a core simtrax lets the waiting threads go first. Other cores may lag, the longer the more
        threads they have, so that two barriers in a row on one register deadlock.
        """
        return (self.settings.all_threads - self.settings.threads) // 4

    def _review(self, thread: Thread) -> None:
        if self._planner is None:
            from toolchain.sim.translate.planner import Planner

            shared = {
                "main_words": self.memory.words,
                "main_floats": self.memory.floats,
                "see_pixel": self.pixels.see,
            }
            probes_cache = any(encoded[0] == BY_NAME["LOADL1"].opcode for encoded in self._image.code)
            timed = self.settings.counts_cycles or probes_cache
            selected = self.thread_unit.selected
            self._planner = Planner(self.program, self._local_store, selected, shared, self._entries, timed)
        self._until_review = self._planner.review(thread)
