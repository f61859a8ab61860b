"""The model of contention in C: the records of cores.c, and the instructions that it hands back."""

from collections.abc import Mapping
from ctypes import Structure, addressof, c_uint32, sizeof
from typing import Any

from toolchain.sim.core.caches import L1_LAG, L2_LAG
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.host_memory import dense
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.traps import past_limit
from toolchain.sim.timing.counts import CacheCounts, CoreCounts, Counts
from toolchain.sim.timing.lockstep import JUDGED_FOR_2014
from toolchain.sim.translate.native import state
from toolchain.sim.translate.native.bridge import Bridge
from toolchain.sim.translate.native.clock import NativeClock, new_tags
from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.compiler import Compiler
from toolchain.sim.translate.native.state import Arena, Stop
from toolchain.sim.translate.native.stepper import Stepper
from toolchain.target.config import CacheConfig


class NativeCores:
    def __init__(self, chip: Chip, watchers: Mapping[int, Step]) -> None:
        """A thread whose number is in `watchers` is run by that stand-in for `chip.step`."""
        self._chip = chip
        self._watchers = watchers
        self._code = Code(chip.program, Stepper(chip.machine, True, Compiler(), is_shared=True), True)
        self._arena = Arena()
        records = (state.ClockRecord * len(chip.threads)).from_buffer(
            dense(sizeof(state.ClockRecord) * len(chip.threads))
        )
        self._clocks = [NativeClock(chip.timing, self._code, record) for record in records]
        self._clocks[JUDGED_FOR_2014].add_caches(self._arena)
        for thread, clock in zip(chip.threads, self._clocks, strict=True):
            thread.clock = clock
        self._bridge = Bridge(chip, self._code, self._arena)

        shape, config = chip.shape, chip.timing.config
        self._l2s = [self._cache(config.l2, L2_LAG, shape.threads * shape.cores) for _ in range(shape.l2s)]
        self._cores = (state.CoreRecord * (shape.cores * shape.l2s))()
        self._all_contexts = (state.ContextRecord * shape.all_threads)()
        self._contexts: list[state.ContextRecord] = []  # by thread
        for number, core in enumerate(self._cores):
            self._build_core(number, core)
        counts = [state.NONE, *(unit.count for unit in chip.machine.units.values())]
        self._unit_counts = (c_uint32 * len(counts))(*counts)
        self._model = state.ModelRecord(
            cores=addressof(self._cores),
            core_count=len(self._cores),
            processors=shape.processors,
            sets=shape.threads_per_proc,
            icache_banks=shape.icache_banks,
            unit_counts=addressof(self._unit_counts),
        )

    @property
    def now(self) -> int:
        return int(self._model.now)

    @property
    def executed(self) -> int:
        return int(self._model.executed)

    @property
    def has_halted(self) -> bool:
        return bool(self._model.halted_cores == self._model.core_count)

    def advance(self, end: int, limit: int) -> None:
        chip, model = self._chip, self._model
        model.limit = limit
        while stop := self._code.stepper.run(addressof(self._bridge.record), addressof(model), end):
            chip.current = thread = chip.threads[model.current]
            context = self._contexts[thread.number]
            self._bridge.read_thread(thread, context.thread)
            if stop == Stop.PAST_LIMIT:
                raise past_limit(limit)
            if stop == Stop.UNDECODED:
                self._code.decode_around(chip.program[thread.pc].pc)
            elif stop == Stop.HAZARD:
                self._clocks[thread.number].judge(chip.program[context.thread.culprit])
            else:
                self._bridge.step(self._watchers.get(thread.number, chip.step), thread)
                self._bridge.write_thread(thread, context.thread)
                context.has_halted = thread.status is not None
                model.executed += 1

    def settle(self) -> Counts:
        for thread, context in zip(self._chip.threads, self._contexts, strict=True):
            self._bridge.read_thread(thread, context.thread)
            thread.executed += context.executed
            context.executed = 0
        self._code.settle(self._chip.timing.step_cache)
        return Counts(
            [CoreCounts(**_values(core.counts)) for core in self._cores],
            [CacheCounts(**_values(core.l1.counts)) for core in self._cores],
            [CacheCounts(**_values(l2.counts)) for l2 in self._l2s],
        )

    def _build_core(self, number: int, core: state.CoreRecord) -> None:
        chip, shape = self._chip, self._chip.shape
        first = number * shape.threads
        core.l1 = self._cache(chip.timing.config.l1, L1_LAG, shape.threads)
        core.l2 = addressof(self._l2s[number // shape.cores])
        core.units = self._arena.zeros(sizeof(state.Slots) * (len(chip.machine.units) + 1))
        core.contexts = addressof(self._all_contexts[first])
        icache_bytes = sizeof(state.Slots) * shape.icache_banks
        icaches = [self._arena.zeros(icache_bytes) for _ in range(min(shape.icaches, shape.processors))]
        for place, thread in enumerate(chip.threads[first : first + shape.threads]):
            processor, turn = divmod(place, shape.threads_per_proc)
            context = self._all_contexts[first + turn * shape.processors + processor]
            context.thread = self._bridge.thread_record(thread)
            context.icache = icaches[processor % shape.icaches]
            context.is_watched = thread.number in self._watchers
            clock = self._clocks[thread.number].record
            clock.shared_l1, clock.keeps_2014 = addressof(core.l1.tags), thread.number == JUDGED_FOR_2014
            self._contexts.append(context)

    def _cache(self, cache: CacheConfig, lag: int, threads: int) -> state.SharedCache:
        config = self._chip.timing.config
        return state.SharedCache(
            tags=new_tags(config, cache, lag, threads, self._arena),
            banks=self._arena.zeros(sizeof(state.Bank) * cache.banks),
            bank_count=cache.banks,
            copies_reads=cache.copies_reads,
            miss_latency=cache.latency + config.memory_latency,
            drain=min(config.words_a_cycle(self._chip.shape.l2s), 1 << 16),
        )


def _values(record: Structure) -> dict[str, Any]:
    return {name: getattr(record, name) for name, *_ in record._fields_}
