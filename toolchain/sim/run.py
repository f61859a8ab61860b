"""The simulator as one call, and as an object for those who watch a run or stop it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from toolchain.objects.image import Image
from toolchain.scene.layout import lay_out
from toolchain.scene.memory import MainMemory
from toolchain.sim.core.chip import Channels, Chip, Hardware
from toolchain.sim.core.faults import FAULT_STATUS
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.traps import Checks
from toolchain.sim.report.profile import Profile, Profiler
from toolchain.sim.settings import Settings
from toolchain.sim.timing.turns import Engine, RoundRobin
from toolchain.sim.translate.python.engine import PythonEngine
from toolchain.support.diagnostics import Diagnostic, ToolError

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

    from toolchain.sim.timing.lockstep import Lockstep, Model

EngineMaker = Callable[[Chip, Settings, Mapping[int, Step]], Engine]


class Outcome(NamedTuple):
    status: int
    fault: Diagnostic | None
    framebuffer: bytes  # three little-endian floats for each pixel, bottom row first
    instructions: int
    cycles: int | None
    profile: Profile | None
    stdout: bytes = b""
    stderr: bytes = b""
    warnings: tuple[Diagnostic, ...] = ()
    statistics: dict[str, Any] | None = None  # as in --stats-json
    size: tuple[int, int] = (0, 0)  # of the picture

    def picture(self) -> "Picture":
        from toolchain.sim.report.picture import from_frame_buffer

        return from_frame_buffer(*self.size, self.framebuffer)


def simulate(image: Image, settings: Settings | None = None, memory: MainMemory | None = None) -> Outcome:
    """Run to the end and keep all output. Without `memory` there is no scene."""
    for value, kind in ((image, Image), (settings or Settings(), Settings), (memory, MainMemory | None)):
        if not isinstance(value, kind):
            raise ToolError(
                f"simulate takes an Image, Settings and a MainMemory, not a {type(value).__name__}"
            )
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
        make_engine: EngineMaker | None = None,
    ) -> None:
        settings = settings.for_image(image)
        hardware = Hardware(
            settings.machine(image), settings.chip_config, settings.shape, settings.global_registers
        )
        checks = Checks(settings.lenient, settings.dram_model, settings.check_pixels)
        self.settings = settings
        self.chip = chip = Chip(hardware, image, memory, checks, channels)
        self.fault: Diagnostic | None = None
        if settings.heat_map:
            chip.pixels.count_costs()
        _add_checks(chip, settings)
        watchers = {thread.number: chip.step for thread in chip.threads if chip.must_interpret}
        if settings.traced_threads:
            from toolchain.sim.report.trace import Tracer

            limits = settings.traced_function, settings.traced_cycles, settings.traced_pixel
            watchers |= dict.fromkeys(settings.traced_threads, Tracer(chip, chip.step, trace, *limits).step)
        chip.timing.is_profiled = settings.profile
        self._scheduler: Lockstep | RoundRobin
        if _needs_lockstep(chip, settings):
            self._scheduler = _lockstep(chip, settings, watchers)
        else:
            engine = (make_engine or _engine)(chip, settings, watchers)
            self._scheduler = RoundRobin(chip, engine, settings.max_instructions)
        self._profiler = Profiler(chip) if settings.profile else None

    @property
    def executed(self) -> int:
        return self._scheduler.executed

    @property
    def has_ended(self) -> bool:
        """Whether it has halted, or reached the cycle at which it was to stop."""
        return self._scheduler.has_ended

    def run(self, goes_on: Callable[[], bool] = lambda: True) -> None:
        """Run to the end or a fault, or until `goes_on`, which is asked many times a second, says no."""
        self.fault = self._scheduler.run(goes_on)

    def outcome(self) -> Outcome:
        """The status is that of the first thread whose own is not 0."""
        chip, settings, scheduler, statistics = self.chip, self.settings, self._scheduler, None
        if not isinstance(scheduler, RoundRobin):
            from toolchain.sim.report.prices import Prices
            from toolchain.sim.report.statistics import gather

            cycles = scheduler.model.now
            prices = Prices(chip, settings.dcache_prices, settings.icache_prices, settings.ignore_dcache_area)
            statistics = gather(chip, prices, scheduler.model.settle(), cycles, self.executed)
        else:
            scheduler.engine.settle()
            cycles = chip.threads[0].clock.now
        statuses = (thread.status for thread in chip.threads if thread.status)
        return Outcome(
            status=FAULT_STATUS if self.fault else next(statuses, 0),
            fault=self.fault,
            framebuffer=chip.memory.picture(),
            instructions=self.executed,
            cycles=cycles if settings.counts_cycles else None,
            profile=self._profiler.finish() if self._profiler else None,
            statistics=statistics,
            size=(chip.memory.width, chip.memory.height),
        )


def _add_checks(chip: Chip, settings: Settings) -> None:
    """Each looks at an instruction before the next one, or the interpreter, runs it."""
    chip.must_interpret |= settings.checks_each_step
    if settings.check_races:
        from toolchain.sim.checks.races import RaceCheck

        chip.step = RaceCheck(chip, chip.step).step
    if settings.check_memory:
        from toolchain.sim.checks.memory import MemoryCheck

        chip.step = MemoryCheck(chip, chip.step).step
    if settings.check_uninitialised:
        from toolchain.sim.checks.uninitialised import UninitialisedCheck

        chip.step = UninitialisedCheck(chip, chip.step).step


def _needs_lockstep(chip: Chip, settings: Settings) -> bool:
    """Where nothing can refuse a lone thread, its scoreboard gives the same cycles far sooner."""
    if not settings.counts_cycles:
        return False
    config = chip.timing.config
    has_bandwidth = config.words_a_cycle(settings.l2s) >= 1 << config.l2.line_shift
    has_units = all(unit.count for unit in chip.machine.units.values())
    is_alone = len(chip.threads) == 1 and has_bandwidth and has_units
    return not is_alone or settings.statistics or bool(settings.stop_cycle)


def _lockstep(chip: Chip, settings: Settings, watchers: Mapping[int, Step]) -> "Lockstep":
    from toolchain.sim.timing.lockstep import Lockstep

    model: Model
    if settings.native and not chip.must_interpret:
        from toolchain.sim.translate.native.cores import NativeCores

        model = NativeCores(chip, watchers)
    else:
        from toolchain.sim.timing.cores import Cores

        model = Cores(chip, watchers)
    return Lockstep(chip, model, settings.max_instructions, settings.stop_cycle)


def _engine(chip: Chip, settings: Settings, watchers: Mapping[int, Step]) -> Engine:
    if settings.native:
        from toolchain.sim.translate.native.engine import NativeEngine

        return NativeEngine(chip, settings.counts_cycles, watchers)
    return PythonEngine(chip, settings.counts_cycles, watchers)
