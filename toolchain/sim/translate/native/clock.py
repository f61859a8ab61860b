"""A thread's clock under --native, for the instructions that are handed to the interpreter."""

from ctypes import addressof, sizeof

from toolchain.sim.core.caches import L1_LAG, L2_LAG
from toolchain.sim.core.clock import Clock, Timing
from toolchain.sim.core.op import Op
from toolchain.sim.core.scoreboard import held_up, read_too_soon
from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.state import NONE, Arena, Arrival, Cache, ClockRecord
from toolchain.target.config import CacheConfig, Config


class StoppedClock(Clock):
    """When no cycles are counted, nothing is ever pending."""

    def issue(self, op: Op) -> None:
        self.addresses.clear()
        self.selected.clear()

    def add_atomically(self, address: int) -> None:
        pass


class NativeClock(Clock):
    """Its scoreboards and caches are those of scoreboard.h."""

    def __init__(self, timing: Timing, code: Code, record: ClockRecord) -> None:
        super().__init__(timing)
        self._strictness = timing.strictness
        self._code = code
        self._library = code.stepper.library
        self.cycle = 0  # what `now` gives, which the engine sets back to tell of earlier calls
        self.record = record
        record.unready, record.is_lenient = NONE, timing.strictness.lenient
        record.of_2016.l1.latency = timing.config.l1.latency  # which tells a miss from a hit
        self.address = addressof(self.record)
        self._config = timing.config

    def add_caches(self, arena: Arena) -> None:
        """The thread's own, for timing it alone."""
        config = self._config
        for scoreboard in (self.record.of_2016, self.record.of_2014):
            scoreboard.memory_latency = config.memory_latency
            scoreboard.l1 = new_tags(config, config.l1, L1_LAG, 1, arena)
            scoreboard.l2 = new_tags(config, config.l2, L2_LAG, 1, arena)

    @property
    def now(self) -> int:
        return self.cycle

    def issue(self, op: Op) -> None:
        notes = self.addresses or self.selected
        self._library.time_op(self.address, self._code.address(op), notes.pop() if notes else 0)
        self.catch_up()
        self.judge(op)

    def in_l1(self, address: int, op: Op) -> bool:
        return bool(self._library.in_l1(self.address, self._code.address(op), address))

    def pending_load(self, address: int, op: Op) -> Op | None:
        pc = self._library.pending_load(self.address, self._code.address(op), address)
        return None if pc == NONE else self._code.program[pc]

    def add_atomically(self, address: int) -> None:
        self._library.add_atomically(self.address, address)

    def catch_up(self) -> None:
        self.cycle = self.record.of_2016.now

    def judge(self, op: Op) -> None:
        """Report any trap that the instruction has met."""
        register, self.record.unready = self.record.unready, NONE
        if register != NONE:
            self._strictness.survivable(read_too_soon(op, register), op.pc)
        if self.record.is_held_up:
            raise held_up(op)


def new_tags(config: Config, cache: CacheConfig, lag: int, threads: int, arena: Arena) -> Cache:
    reachable = 1 << (config.memory_words >> cache.line_shift).bit_length()
    mask = (cache.words >> cache.line_shift) - 1 & reachable - 1
    # A thread asks for at most one line a cycle, and it arrives within this many.
    longest = config.l1.latency + 2 * config.l2.latency + config.memory_latency + 2
    return Cache(
        latency=cache.latency,
        lag=lag,
        is_off=cache.is_off,
        shift=cache.line_shift,
        mask=mask,
        arrivals=arena.zeros(sizeof(Arrival) * longest * threads),
        tags=arena.zeros(4 * (mask + 1)),
    )
