"""The model of contention: in each cycle every thread of every core makes one attempt to issue.

It decides only when an instruction issues, and how long a load takes. The interpreter then runs it.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from attrs import define

from toolchain.sim.core.caches import Caches
from toolchain.sim.core.chip import Chip
from toolchain.sim.core.clock import Timing
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.meanings import Action
from toolchain.sim.core.op import Op
from toolchain.sim.core.scoreboard import Scoreboard, Scoreboard2014
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import past_limit
from toolchain.sim.timing.counts import CoreCounts, Counts
from toolchain.sim.timing.demands import BASE_OPERANDS, FETCHES_A_CYCLE, is_idle, slots
from toolchain.sim.timing.lockstep import JUDGED_FOR_2014
from toolchain.sim.timing.memory import L1, L2
from toolchain.target.config import Config

_Item = TypeVar("_Item")


class _SharedCaches(Caches):
    """Stands in a scoreboard for the thread's own caches, and gives the answers of its core's."""

    def __init__(self, config: Config, l1: L1) -> None:
        super().__init__(config)
        self._l1 = l1.tags
        self.load_ready = 0  # of the load that has just been accepted

    def load(self, address: int, now: int) -> int:
        return self.load_ready - now

    def add_atomically(self, address: int, now: int) -> None:
        pass


class _SharedScoreboard(Scoreboard):
    def __init__(self, timing: Timing, caches: _SharedCaches) -> None:
        super().__init__(timing.config, timing.step_cache, timing.strictness)
        self.caches = caches
        self.writers: dict[int, int] = {}  # the address of the latest instruction, by register

    def _write(self, op: Op, register: int, cycle: int) -> None:
        self.ready[register] = cycle
        self.writers[register] = op.pc


class _Unjudged(Scoreboard2014):
    def issue(self, op: Op, notes: Iterator[int]) -> int:
        return 0


@define
class _Context:
    """A thread as its core sees it."""

    thread: Thread
    step: Step
    icache: int
    scoreboard: _SharedScoreboard
    held: Op | None = None  # fetched, and not yet issued
    last_issue: int = 0


class _Core:
    def __init__(self, chip: Chip, threads: list[Thread], l2: L2, watchers: Mapping[int, Step]) -> None:
        shape, timing, config = chip.shape, chip.timing, chip.timing.config
        self.counts = CoreCounts()
        self.l1 = L1(config.l1, l2)
        self.caches = _SharedCaches(config, self.l1)
        self.fetches: dict[tuple[int, int], int] = {}  # in this cycle, by cache and bank
        self.slots_taken: dict[str, int] = {}  # likewise, by unit
        contexts = []
        for place, thread in enumerate(threads):
            thread.clock.scoreboard = scoreboard = _SharedScoreboard(timing, self.caches)
            if thread.number != JUDGED_FOR_2014:
                thread.clock.scoreboard_2014 = _Unjudged(config, timing.step_cache_2014, timing.strictness)
                thread.clock.scoreboard_2014.caches = self.caches
            icache = place // shape.threads_per_proc % shape.icaches
            contexts.append(_Context(thread, watchers.get(thread.number, chip.step), icache, scoreboard))
        # The threads of one processor take turns, so each of these sets has the core for a cycle.
        self.sets = [contexts[first :: shape.threads_per_proc] for first in range(shape.threads_per_proc)]

    def threads_in(self, cycle: int) -> list[_Context]:
        return self.sets[(cycle + 1) % len(self.sets)]


class Cores:
    def __init__(self, chip: Chip, watchers: Mapping[int, Step]) -> None:
        """A thread whose number is in `watchers` is run by that stand-in for `chip.step`."""
        self.now = 0
        self.executed = 0
        self._chip = chip
        self._tally = chip.timing.step_cache
        self._slots = {row: slots(row) for row in chip.machine.instructions.values()}
        self._limit = 0
        shape = chip.shape
        self._l2s = [L2(chip.timing.config, shape.l2s) for _ in range(shape.l2s)]
        self._cores = [
            _Core(
                chip, chip.threads[first : first + shape.threads], self._l2s[shape.locate(first)[2]], watchers
            )
            for first in range(0, shape.all_threads, shape.threads)
        ]

    @property
    def has_halted(self) -> bool:
        return all(core.counts.end for core in self._cores)

    def advance(self, end: int, limit: int) -> None:
        self._limit = limit
        while self.now < end and not self.has_halted:
            for core in self._cores_in_order():
                if not core.counts.end:
                    self._take_turn(core)
            self.now += 1

    def settle(self) -> Counts:
        cores = self._cores
        l1s = [core.l1.counts for core in cores]
        return Counts([core.counts for core in cores], l1s, [l2.counts for l2 in self._l2s])

    def _cores_in_order(self) -> list[_Core]:
        """The order is chosen before the cycle's set of threads is, and halted cores take part."""
        if len(self._cores) == 1:
            return self._cores
        sums = [sum(each.last_issue for each in core.threads_in(self.now - 1)) for core in self._cores]
        return _from_least(self._cores, sums)

    def _take_turn(self, core: _Core) -> None:
        core.fetches.clear()
        core.slots_taken.clear()
        contexts = core.threads_in(self.now)
        halted_before = core.counts.halted
        for context in _from_least(contexts, [each.last_issue for each in contexts]):
            self._attempt(core, context)
        if core.counts.halted - halted_before == len(contexts):
            core.counts.end = self.now + 1

    def _attempt(self, core: _Core, context: _Context) -> None:
        thread, counts, tally = context.thread, core.counts, self._tally
        if thread.status is not None:
            counts.halted += 1
            return
        op = context.held or self._fetch(core, context)
        if op is None:
            counts.fetch_conflicts += 1
            tally.fetch_conflicts[min(thread.pc, self._chip.program.size - 1)] += 1
            return
        for register in op.waits:
            if context.scoreboard.ready[register] > self.now:
                counts.data_stalls += 1
                tally.stalls[op.pc] += 1
                tally.stalls_caused[context.scoreboard.writers[register]] += 1
                return
        if self._take_resources(core, thread, op):
            self._issue(core, context, op)
        else:
            counts.resource_conflicts += 1
            tally.conflicts[op.pc] += 1

    def _fetch(self, core: _Core, context: _Context) -> Op | None:
        chip, thread = self._chip, context.thread
        bank = (context.icache, thread.pc % chip.shape.icache_banks)
        fetches = core.fetches.get(bank, 0)
        if fetches == FETCHES_A_CYCLE:
            return None
        core.fetches[bank] = fetches + 1
        chip.current = thread
        context.held = chip.program[thread.pc]
        return context.held

    def _take_resources(self, core: _Core, thread: Thread, op: Op) -> bool:
        if op.row.synchronises and self._chip.global_unit.holds_up(thread, op):
            return False
        names, taken = self._slots[op.row], core.slots_taken
        for name in names:
            if taken.get(name, 0) == self._chip.machine.units[name].count:
                return False
        for name in names:
            if name != op.row.unclaimed_unit:
                taken[name] = taken.get(name, 0) + 1
        return "L1" not in op.row.units or self._access_memory(core, thread, op)

    def _access_memory(self, core: _Core, thread: Thread, op: Op) -> bool:
        address = thread.words[op.operands[BASE_OPERANDS[op.meaning]]] + op.c & WORD
        match op.meaning:
            case Action.STORE:
                return core.l1.store(address, self.now)
            case Action.ADD_TO_MEMORY:
                return core.l1.add_atomically(address, self.now)
            case Action.PROBE_CACHE:
                return core.l1.has_bank(address, self.now)
        ready = core.l1.load(address, self.now)
        core.caches.load_ready = ready or 0
        return ready is not None

    def _issue(self, core: _Core, context: _Context, op: Op) -> None:
        self._chip.current = thread = context.thread
        if self.executed == self._limit:
            raise past_limit(self._limit)
        if op.meaning is Action.END_THREAD:
            core.counts.halted += 1
        else:
            context.last_issue = self.now
            if is_idle(op.meaning):
                core.counts.idle_issues += 1
            else:
                core.counts.issues += 1
        context.held = None
        context.scoreboard.now = self.now
        context.step(thread)
        self.executed += 1


def _from_least(items: list[_Item], keys: Sequence[int]) -> list[_Item]:
    """A rotation, and not a sort."""
    first = keys.index(min(keys))
    return items[first:] + items[:first]
