"""The simulator as one call, and as an object for those who watch a run or stop it."""

from collections.abc import Callable
from typing import NamedTuple

from toolchain.objects.image import Image
from toolchain.scene.layout import lay_out
from toolchain.scene.memory import MainMemory
from toolchain.sim.core.chip import Channels, Chip, Hardware
from toolchain.sim.core.faults import FAULT_STATUS
from toolchain.sim.core.traps import Checks
from toolchain.sim.report.profile import Profile, Profiler
from toolchain.sim.report.trace import tracing_step
from toolchain.sim.settings import Settings
from toolchain.sim.timing.turns import Engine, RoundRobin
from toolchain.sim.translate.python.engine import PythonEngine
from toolchain.support.diagnostics import Diagnostic


class Outcome(NamedTuple):
    status: int
    fault: Diagnostic | None
    framebuffer: bytes  # three little-endian floats for each pixel, bottom row first
    instructions: int
    cycles: int | None  # only of one thread: with more, contention decides, and that is not modelled
    profile: Profile | None
    stdout: bytes = b""
    stderr: bytes = b""
    warnings: tuple[Diagnostic, ...] = ()


def simulate(image: Image, settings: Settings | None = None, memory: MainMemory | None = None) -> Outcome:
    """Run to the end and keep all output. Without `memory` there is no scene."""
    settings = (settings or Settings()).for_image(image)
    settings.check()
    stdout, stderr = bytearray(), bytearray()
    warnings: list[Diagnostic] = []
    channels = Channels(stdout.extend, stderr.extend, warnings.append)
    simulation = Simulation(image, settings, memory or lay_out(settings.parameters), channels)
    simulation.run()
    simulation.chip.console.drain()
    return simulation.outcome()._replace(stdout=bytes(stdout), stderr=bytes(stderr), warnings=tuple(warnings))


class Simulation:
    def __init__(
        self,
        image: Image,
        settings: Settings,
        memory: MainMemory,
        channels: Channels,
        trace: Callable[[str], object] = lambda line: None,
    ) -> None:
        settings = settings.for_image(image)
        machine = image.machine.with_units(settings.config.units.values())
        hardware = Hardware(machine, settings.config, settings.shape)
        checks = Checks(settings.lenient, settings.dram_model, settings.check_pixels)
        self.settings = settings
        self.chip = chip = Chip(hardware, image, memory, checks, channels)
        self.fault: Diagnostic | None = None
        if settings.heat_map:
            chip.pixels.count_costs()
        traced = settings.traced_thread
        watchers = {thread.number: chip.step for thread in chip.threads if chip.must_interpret}
        if traced is not None:
            watchers[traced] = tracing_step(chip, trace)
        self._engine: Engine
        if settings.native:
            from toolchain.sim.translate.native.engine import NativeEngine

            self._engine = NativeEngine(chip, settings.counts_cycles, watchers)
        else:
            self._engine = PythonEngine(chip, settings.counts_cycles, watchers)
        self._profiler = Profiler(chip) if settings.profile else None
        self._scheduler = RoundRobin(chip, self._engine, settings.max_instructions)

    @property
    def executed(self) -> int:
        return self._scheduler.executed

    @property
    def has_halted(self) -> bool:
        return all(thread.status is not None for thread in self.chip.threads)

    @property
    def uncontended_cycles(self) -> int:
        """Those of the busiest thread, timed as if it had the units and caches to itself."""
        return max(thread.clock.now for thread in self.chip.threads)

    def run(self, goes_on: Callable[[], bool] = lambda: True) -> None:
        """Run to the end or a fault, or until `goes_on`, which is asked many times a second, says no."""
        self.fault = self._scheduler.run(goes_on)

    def outcome(self) -> Outcome:
        """The status is that of the first thread whose own is not 0."""
        self._engine.settle()
        threads = self.chip.threads
        statuses = (thread.status for thread in threads if thread.status)
        has_cycles = self.settings.counts_cycles and len(threads) == 1
        return Outcome(
            status=FAULT_STATUS if self.fault else next(statuses, 0),
            fault=self.fault,
            framebuffer=self.chip.memory.picture(),
            instructions=self.executed,
            cycles=threads[0].clock.now if has_cycles else None,
            profile=self._profiler.finish() if self._profiler else None,
        )
