"""The whole chip: its threads, its memories and its units. Whoever drives it chooses which thread steps."""

from collections.abc import Callable
from itertools import islice

from attrs import frozen

from toolchain.objects.image import Image
from toolchain.scene.memory import MainMemory
from toolchain.sim.core.calls import CallStack
from toolchain.sim.core.clock import Clock, Timing
from toolchain.sim.core.console import Console, Sink
from toolchain.sim.core.faults import FaultReporter
from toolchain.sim.core.global_unit import GlobalUnit
from toolchain.sim.core.interpreter import Interpreter, Step
from toolchain.sim.core.local_store import LocalStore
from toolchain.sim.core.memory_unit import MemoryUnit
from toolchain.sim.core.pixels import PixelWatch
from toolchain.sim.core.places import Places
from toolchain.sim.core.program import Program
from toolchain.sim.core.shape import Shape
from toolchain.sim.core.thread import Thread, load_local_stores
from toolchain.sim.core.thread_unit import ThreadUnit
from toolchain.sim.core.traps import MAX_WARNINGS, Checks, Strictness
from toolchain.support.diagnostics import Diagnostic
from toolchain.target.config import Config
from toolchain.target.machine import Machine
from toolchain.target.registers import LANES


@frozen
class Hardware:
    machine: Machine  # with the units of `config`
    config: Config
    shape: Shape
    global_registers: int


@frozen
class Channels:
    """Where a run's output goes as it happens."""

    stdout: Sink
    stderr: Sink
    warn: Callable[[Diagnostic], object]


class Chip:
    def __init__(
        self, hardware: Hardware, image: Image, memory: MainMemory, checks: Checks, channels: Channels
    ) -> None:
        self.shape = shape = hardware.shape
        self.machine = hardware.machine
        self.memory = memory
        self.places = Places(image)
        self.reporter = FaultReporter(self.places, shape)
        self._channels = channels
        strictness = Strictness(checks.lenient, self._warn)

        self.pixels = PixelWatch(memory, shape.all_threads, is_fatal=checks.pixels)
        self.local_store = LocalStore(image)
        self.thread_unit = ThreadUnit(strictness)
        self.global_unit = GlobalUnit(hardware.global_registers, shape.all_threads, strictness)
        self.console = Console(channels.stdout, channels.stderr, shape, self.local_store, strictness)
        memory_unit = MemoryUnit(memory, self.pixels, strictness, checks.dram_model)
        actions = {}
        for unit in (self.local_store, self.thread_unit, self.global_unit, self.console, memory_unit):
            actions.update(unit.handlers())
        if self.machine.lanes:
            from toolchain.sim.core.unit2016 import Unit2016

            actions.update(Unit2016(self.local_store).handlers())
        self.program = Program(image, hardware.machine, self.local_store, actions, checks.lenient)
        self.step: Step = Interpreter(self.program, strictness).step

        self.timing = Timing(hardware.config, len(image.code), strictness)
        self.threads = [
            Thread(
                number,
                shape,
                local,
                Clock(self.timing),
                CallStack(self.places),
                LANES if self.machine.lanes else 1,
            )
            for number, local in enumerate(load_local_stores(image, shape.all_threads))
        ]
        self.current = self.threads[0]  # the one that warnings name; its driver sets it
        self.must_interpret = False  # every instruction must go through `step`
        if self.machine.lanes:
            self._watch_for_traps_of_2016(image, strictness)

    def unfinished_threads(self) -> int:
        """How many have more to do than to halt."""
        places = [thread.pc for thread in self.threads if thread.status is None]
        return sum(pc >= self.program.size or self.program[pc].row.flow != "halt" for pc in places)

    def _watch_for_traps_of_2016(self, image: Image, strictness: Strictness) -> None:
        from toolchain.objects.lanes import registers_at_risk
        from toolchain.sim.core.ring import RingWatch
        from toolchain.sim.core.unit2016 import surprises

        for cause, pc in islice(surprises(self.machine, image.code), MAX_WARNINGS):
            self._warn(cause, pc)
        is_whole_program = not image.stack_limit
        if is_whole_program and (at_risk := registers_at_risk(self.machine, image.code)):
            self.step = RingWatch(self.program, self.step, at_risk, strictness).step
            self.must_interpret = True

    def _warn(self, cause: str, pc: int) -> None:
        self._channels.warn(self.reporter.warning(self.current.number, cause, pc))
