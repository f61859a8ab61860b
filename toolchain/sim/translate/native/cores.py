"""The model of contention in C: the records of cores.c, and the instructions that it hands back."""

from array import array
from collections.abc import Mapping
from ctypes import Array, Structure, addressof, c_int64, sizeof
from typing import Any, TypeVar

from toolchain.sim.core.caches import L1_LAG, L2_LAG
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.host_memory import dense
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.traps import past_limit
from toolchain.sim.timing.counts import CacheCounts, CoreCounts, Counts
from toolchain.sim.timing.demands import slot_counts
from toolchain.sim.timing.lockstep import JUDGED_FOR_2014
from toolchain.sim.translate.native import state
from toolchain.sim.translate.native.bridge import Bridge
from toolchain.sim.translate.native.clock import NativeClock, new_tags
from toolchain.sim.translate.native.code import Code
from toolchain.sim.translate.native.compiler import Compiler
from toolchain.sim.translate.native.state import Arena, Stop, address_of
from toolchain.sim.translate.native.stepper import Stepper
from toolchain.target.config import CacheConfig

_Record = TypeVar("_Record", bound=Structure)


class NativeCores:
    def __init__(self, chip: Chip, watchers: Mapping[int, Step]) -> None:
        """A thread whose number is in `watchers` is run by that stand-in for `chip.step`."""
        self._chip = chip
        self._watchers = watchers
        self._code = Code(chip, Stepper(chip.machine, True, Compiler(), is_shared=True), True)
        self._arena = Arena()
        records = _array(state.ClockRecord, len(chip.threads))
        self._clocks = [NativeClock(chip.timing, self._code, record) for record in records]
        self._clocks[JUDGED_FOR_2014].add_caches(self._arena)
        for thread, clock in zip(chip.threads, self._clocks, strict=True):
            thread.clock = clock
        self._bridge = Bridge(chip, self._code, self._arena)

        shape, config = chip.shape, chip.timing.config
        self._l2s = [self._cache(config.l2, L2_LAG, shape.threads * shape.cores) for _ in range(shape.l2s)]
        self._cores = (state.CoreRecord * (shape.cores * shape.l2s))()
        self._all_contexts = _array(state.ContextRecord, shape.all_threads)
        self._contexts: list[state.ContextRecord] = []  # by thread
        icache_bytes = sizeof(c_int64) * shape.icache_banks
        self._icaches = [self._arena.zeros(icache_bytes) for _ in range(min(shape.icaches, shape.processors))]
        self._sets = (state.SetRecord * (len(self._cores) * shape.threads_per_proc))()
        for number, core in enumerate(self._cores):
            self._build_core(number, core)
        self._slot_counts = array("I", slot_counts(chip.machine))
        self._model = state.ModelRecord(
            cores=addressof(self._cores),
            core_count=len(self._cores),
            processors=shape.processors,
            sets=shape.threads_per_proc,
            has_sleepers=max(shape.processors, config.l1.banks, config.l2.banks) <= state.MASK_BITS,
            slot_counts=address_of(self._slot_counts),
            free_slots=self._arena.zeros(self._slot_counts.itemsize * len(self._slot_counts)),
        )
        self.executed = 0

    @property
    def now(self) -> int:
        return int(self._model.now)

    @property
    def has_halted(self) -> bool:
        return bool(self._model.halted_cores == self._model.core_count)

    def advance(self, end: int, limit: int) -> None:
        chip, model = self._chip, self._model
        while stop := self._run_c(end, limit):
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
                op = self._bridge.step(self._watchers.get(thread.number, chip.step), thread)
                self._bridge.write_thread(thread, context.thread)
                context.transfer = self._code.records[op.pc].transfer
                if thread.status is not None:
                    context.has_halted = True
                    self._cores[chip.shape.locate(thread.number)[1]].counts.halted += 1
                self.executed += 1

    def settle(self) -> Counts:
        for thread, context in zip(self._chip.threads, self._contexts, strict=True):
            self._bridge.read_thread(thread, context.thread)
            thread.executed += context.executed
            context.executed = 0
        for place, context in enumerate(self._all_contexts):
            if context.awaits_store:
                skips = self._sets[place // self._model.processors].skips
                self._code.records[context.thread.place.pc].conflicts += skips - context.skips_counted
                context.skips_counted = skips
        self._code.settle(self._chip.timing.step_cache)
        return Counts(
            [CoreCounts(**_values(core.counts)) for core in self._cores],
            [CacheCounts(**_values(core.l1.counts)) for core in self._cores],
            [CacheCounts(**_values(l2.counts)) for l2 in self._l2s],
        )

    def _run_c(self, end: int, limit: int) -> int:
        self._model.left = limit - self.executed
        stop: int = self._code.stepper.run(addressof(self._bridge.record), addressof(self._model), end)
        self.executed = limit - self._model.left
        return stop

    def _build_core(self, number: int, core: state.CoreRecord) -> None:
        """Its contexts lie set by set."""
        chip, shape = self._chip, self._chip.shape
        first, first_set = number * shape.threads, number * shape.threads_per_proc
        core.l1 = self._cache(chip.timing.config.l1, L1_LAG, shape.threads)
        core.l2 = addressof(self._l2s[number // shape.cores])
        core.sets = addressof(self._sets[first_set])
        for place, thread in enumerate(chip.threads[first : first + shape.threads]):
            processor, turn = divmod(place, shape.threads_per_proc)
            start = first + turn * shape.processors
            self._sets[first_set + turn].contexts = addressof(self._all_contexts[start])
            context = self._all_contexts[start + processor]
            context.next = addressof(self._all_contexts[start + (processor + 1) % shape.processors])
            context.place_in_set = processor
            context.thread = self._bridge.thread_record(thread)
            context.icache = self._icaches[processor % shape.icaches]
            context.is_watched = thread.number in self._watchers
            clock = self._clocks[thread.number].record
            clock.shared_l1, clock.keeps_2014 = addressof(core.l1.tags), thread.number == JUDGED_FOR_2014
            context.keeps_2014 = clock.keeps_2014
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


def _array(kind: type[_Record], count: int) -> "Array[_Record]":
    return (kind * count).from_buffer(dense(sizeof(kind) * count))


def _values(record: Structure) -> dict[str, Any]:
    return {name: getattr(record, name) for name, *_ in record._fields_}
