"""Everything that a user can choose about a run."""

import sys
from typing import NamedTuple

from attrs import evolve

from toolchain.objects.image import Image
from toolchain.scene.parameters import Parameters, Records
from toolchain.sim.core.shape import Shape
from toolchain.support.diagnostics import ToolError
from toolchain.target.cache_prices import CachePrices
from toolchain.target.config import Config
from toolchain.target.machine import Machine, machine_for
from toolchain.target.registers import GLOBAL_REGISTERS, MAX_GLOBAL_REGISTERS
from toolchain.target.units import Tuning

MAX_THREADS = 8192
NO_CONFIG = Config()

_INT_MAX = 2**31 - 1
# The least and the most of each whole number. One whose default is None may be that too.
_RANGES = {
    **dict.fromkeys(("width", "height"), (1, _INT_MAX)),
    **dict.fromkeys(("ray_depth", "samples", "traced_thread"), (0, _INT_MAX)),
    **dict.fromkeys(("threads", "cores", "l2s", "threads_per_proc", "icaches"), (1, MAX_THREADS)),
    "icache_banks": (1, 4096),
    "global_registers": (1, MAX_GLOBAL_REGISTERS),
    "max_instructions": (0, 2**63),
    "stop_cycle": (1, 2**63 - 1),
}
_CLASSES = {"config": Config, "records": Records, "dcache_prices": dict | None, "icache_prices": dict | None}


class Settings(NamedTuple):
    width: int = 128
    height: int = 128
    ray_depth: int = 1
    samples: int = 1
    epsilon: float = 1e-4
    background: tuple[float, float, float] = (1.0, 1.0, 1.0)
    far: float = 1000.0

    threads: int = 1  # in each core
    cores: int = 1  # behind each L2
    l2s: int = 1
    config: Config = NO_CONFIG  # which leaves the choice to the image's machine

    lenient: bool = False  # run as simtrax 2014 does: a trap that it survives is only a warning
    dram_model: bool = True  # whether that simtrax has its DRAM model on
    check_pixels: bool = False  # a pixel that gets a NaN or a value outside 0 to 1 is a fault
    check_uninitialised: bool = False
    check_races: bool = False
    check_memory: bool = False
    max_instructions: int | None = None
    native: bool = False  # the same run, through C and the host's compiler

    cycles: bool = False
    profile: bool = False
    heat_map: bool = False
    traced_thread: int | None = None
    # Limits of the trace. Each also asks for one.
    traced_function: str | None = None
    traced_cycles: range | None = None
    traced_pixel: tuple[int, int] | None = None
    statistics: bool = False
    stop_cycle: int | None = None

    threads_per_proc: int = 1  # each of `threads` becomes this many, which take turns
    icaches: int = 1  # in each core
    icache_banks: int = 1
    global_registers: int = GLOBAL_REGISTERS
    l1_off: bool = False
    l2_off: bool = False
    l1_read_copy: bool = False
    # simtrax's tables of the caches' area and energy
    dcache_prices: CachePrices | None = None
    icache_prices: CachePrices | None = None
    ignore_dcache_area: bool = False
    records: Records = Records()

    def check(self) -> None:
        """Refuse what no run could honour."""
        self._check_kinds()
        if self.all_threads > MAX_THREADS:
            raise ToolError(f"{self.all_threads} threads are past the limit of {MAX_THREADS}")
        if not 0 <= (self.traced_thread or 0) < self.all_threads:
            last = self.all_threads - 1
            raise ToolError(f"there is no thread {self.traced_thread} to trace: they are 0 to {last}")

    def _check_kinds(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is None and self._field_defaults[name] is None:
                continue
            if type(value) is not int or value < least:
                raise ToolError(f"{name} must be a whole number of at least {least}, not {value!r:.40}")
            if value > most:
                raise ToolError(f"{name} is past the limit of {most}")
        if not (isinstance(self.background, tuple | list) and len(self.background) == 3):
            raise ToolError("background must be three numbers")
        numbers = (self.epsilon, self.far, *self.background)
        if not all(isinstance(each, int | float) and abs(each) <= sys.float_info.max for each in numbers):
            raise ToolError("epsilon, far and background must be finite numbers")
        for name, kind in _CLASSES.items():
            if not isinstance(getattr(self, name), kind):
                raise ToolError(f"{name} cannot be a {type(getattr(self, name)).__name__}")
        if type(self.records.subtree_size) is not int or self.records.subtree_size < 0:
            raise ToolError("subtree_size must be a whole number of at least 0")

    def for_image(self, image: Image) -> "Settings":
        """With the configuration that its machine file named, unless one has been chosen."""
        extension = image.features.extension
        config = extension.default_config() if extension and self.config is NO_CONFIG else None
        return self._replace(config=config) if config else self

    def machine(self, image: Image) -> Machine:
        """The image's instructions, on the units of this run."""
        config, features = self.chip_config, image.features._replace(tuning=Tuning())
        if features.extension and config.overrides:
            from toolchain.target.extension import UnitFigures

            known = [name for name in config.overrides if name in image.machine.units]
            figures = (
                *features.extension.units,
                *(UnitFigures(name, **config.overrides[name]) for name in known),
            )
            features = features._replace(extension=evolve(features.extension, units=figures))
        units = [evolve(unit, **config.overrides.get(name, {})) for name, unit in config.units.items()]
        return machine_for(features).with_units(units)

    @property
    def shape(self) -> Shape:
        threads = self.threads * self.threads_per_proc
        return Shape(threads, self.cores, self.l2s, self.threads_per_proc, self.icaches, self.icache_banks)

    @property
    def chip_config(self) -> Config:
        """With the flags that change the caches."""
        config = self.config
        l1 = evolve(config.l1, copies_reads=self.l1_read_copy)
        if self.l1_off:
            l1 = evolve(l1, is_off=True, latency=0)
            config = evolve(config, units={**config.units, "L1": evolve(config.units["L1"], latency=0)})
        return evolve(config, l1=l1, l2=evolve(config.l2, is_off=self.l2_off))

    @property
    def all_threads(self) -> int:
        return self.shape.all_threads

    @property
    def traced_threads(self) -> range:
        """Any thread may be the one that draws a pixel."""
        if self.traced_thread is not None:
            return range(self.traced_thread, self.traced_thread + 1)
        if self.traced_pixel:
            return range(self.all_threads)
        return range(bool(self.traced_function or self.traced_cycles))

    @property
    def checks_each_step(self) -> bool:
        return self.check_uninitialised or self.check_races or self.check_memory

    @property
    def counts_cycles(self) -> bool:
        return self.cycles or self.profile or self.heat_map or self.statistics or bool(self.stop_cycle)

    @property
    def parameters(self) -> Parameters:
        self.check()
        return Parameters(
            width=self.width,
            height=self.height,
            ray_depth=self.ray_depth,
            samples=self.samples,
            epsilon=self.epsilon,
            background=self.background,
            far=self.far,
            threads=self.threads,
            cores=self.cores,
            memory_words=self.config.memory_words,
            records=self.records,
        )
