"""A thread's clock under --native, for the instructions that are handed to the interpreter."""

from ctypes import addressof, sizeof

from toolchain.sim.core.clock import Clock, Timing
from toolchain.sim.core.op import Op
from toolchain.sim.core.scoreboard import held_up, read_too_soon
from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.state import NONE, Arrival, Cache, ClockRecord, address_of, zeros
from toolchain.support.integers import align_up
from toolchain.target.config import CacheConfig


class StoppedClock(Clock):
    """When no cycles are counted, nothing is ever pending."""

    def issue(self, op: Op) -> None:
        self.addresses.clear()
        self.selected.clear()

    def add_atomically(self, address: int) -> None:
        pass


class NativeClock(Clock):
    """Its scoreboards and caches are those of scoreboard.h."""

    def __init__(self, timing: Timing, code: Code) -> None:
        super().__init__(timing)
        self._strictness = timing.strictness
        self._code = code
        self._library = code.stepper.library
        self.cycle = 0  # what `now` gives, which the engine sets back to tell of earlier calls
        self.record = ClockRecord(unready=NONE, is_lenient=timing.strictness.lenient)
        self.address = addressof(self.record)
        self._buffers: list[object] = []
        config = timing.config
        # A line is asked for at most once a cycle, and arrives within this many.
        longest = config.l1.latency + config.l2.latency + config.memory_latency + 2
        for scoreboard in (self.record.of_2016, self.record.of_2014):
            scoreboard.memory_latency = config.memory_latency
            scoreboard.l1 = self._cache(config.l1, longest, config.memory_words)
            scoreboard.l2 = self._cache(config.l2, longest, config.memory_words)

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

    def _cache(self, config: CacheConfig, arrivals: int, memory_words: int) -> Cache:
        reachable = 1 << (memory_words >> config.line_shift).bit_length()
        lines = min(config.words >> config.line_shift, reachable)
        tag_bytes = align_up(4 * lines, sizeof(Arrival))
        buffer = zeros(tag_bytes + sizeof(Arrival) * arrivals)
        self._buffers.append(buffer)
        tags = address_of(buffer)
        return Cache(config.latency, config.line_shift, lines - 1, 0, tags + tag_bytes, tags)
