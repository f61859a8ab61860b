"""The model of contention: in each cycle every thread of every core makes one attempt to issue.

It decides only when an instruction issues, and how long a load takes. The interpreter then runs it.
"""

from collections.abc import Iterator, Mapping

from toolchain.sim.core.chip import Chip
from toolchain.sim.core.formulas import WORD
from toolchain.sim.core.interpreter import Step
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import past_limit
from toolchain.sim.timing.counts import CoreCounts, Counts
from toolchain.sim.timing.demands import FETCHES_A_CYCLE, Demand, Demands, Need, slot_counts
from toolchain.sim.timing.lockstep import JUDGED_FOR_2014
from toolchain.sim.timing.memory import L1, L2
from toolchain.sim.timing.shared_clock import SharedCaches, SharedClock

# Each step of it is one attempt by a thread, and gives the cycle of that thread's latest issue.
_Attempts = Iterator[int]


class _Set:
    """The threads that have their core in the same cycles: one of each processor."""

    def __init__(self, threads: list[_Attempts]) -> None:
        self._threads = threads
        self.last_issues = [0] * len(threads)

    def attempt(self) -> None:
        """The thread that has waited longest goes first, and the others follow in rotation."""
        first = self.last_issues.index(min(self.last_issues))
        self.last_issues[first:] = map(next, self._threads[first:])
        self.last_issues[:first] = map(next, self._threads[:first])


class _Core:
    def __init__(self, chip: Chip, l2: L2) -> None:
        self.counts = CoreCounts()
        self.l1 = L1(chip.timing.config.l1, l2)
        self.caches = SharedCaches(chip.timing.config, self.l1)
        self.sets: list[_Set] = []

    def set_in(self, cycle: int) -> _Set:
        return self.sets[(cycle + 1) % len(self.sets)]


class Cores:
    def __init__(self, chip: Chip, watchers: Mapping[int, Step]) -> None:
        """A thread whose number is in `watchers` is run by that stand-in for `chip.step`."""
        self.now = 0
        self.executed = 0
        self._chip = chip
        self._watchers = watchers
        self._demands = Demands(chip)
        self._limit = 0
        shape = chip.shape
        # What a core has in each cycle, and what the one whose turn it is has left.
        self._fetches = [FETCHES_A_CYCLE] * min(shape.icaches, shape.processors) * shape.icache_banks
        self._slots = slot_counts(chip.machine)
        self._free_fetches, self._free_slots = self._fetches.copy(), self._slots.copy()
        self._l2s = [L2(chip.timing.config, shape.l2s) for _ in range(shape.l2s)]
        self._cores = [self._new_core(number) for number in range(shape.cores * shape.l2s)]
        self._running_cores = len(self._cores)

    @property
    def has_halted(self) -> bool:
        return not self._running_cores

    def advance(self, end: int, limit: int) -> None:
        self._limit = limit
        while self.now < end and self._running_cores:
            for core in self._cores_in_order():
                if not core.counts.end:
                    self._take_turn(core)
            self.now += 1

    def settle(self) -> Counts:
        cores = self._cores
        l1s = [core.l1.counts for core in cores]
        return Counts([core.counts for core in cores], l1s, [l2.counts for l2 in self._l2s])

    def _new_core(self, number: int) -> _Core:
        chip, shape = self._chip, self._chip.shape
        core = _Core(chip, self._l2s[number // shape.cores])
        threads = []
        for place, thread in enumerate(chip.threads[number * shape.threads : (number + 1) * shape.threads]):
            thread.clock = clock = SharedClock(chip.timing, core.caches, thread.number == JUDGED_FOR_2014)
            icache = place // shape.threads_per_proc % shape.icaches
            threads.append(self._attempts(core, thread, clock, icache * shape.icache_banks))
        core.sets = [_Set(threads[turn :: shape.threads_per_proc]) for turn in range(shape.threads_per_proc)]
        return core

    def _cores_in_order(self) -> list[_Core]:
        """As threads are ordered, but by the sets of the cycle before. Halted cores take part."""
        if len(self._cores) == 1:
            return self._cores
        sums = [sum(core.set_in(self.now - 1).last_issues) for core in self._cores]
        first = sums.index(min(sums))
        return self._cores[first:] + self._cores[:first]

    def _take_turn(self, core: _Core) -> None:
        self._free_fetches[:], self._free_slots[:] = self._fetches, self._slots
        threads, halted_before = core.set_in(self.now), core.counts.halted
        threads.attempt()
        if core.counts.halted - halted_before == len(threads.last_issues):
            core.counts.end = self.now + 1
            self._running_cores -= 1

    def _attempts(self, core: _Core, thread: Thread, clock: SharedClock, first_bank: int) -> _Attempts:
        """A thread's whole life. It yields at each step that fails, and after each issue."""
        chip, counts, tally = self._chip, core.counts, self._chip.timing.step_cache
        demands, handlers = self._demands, chip.program.handlers
        free_fetches, free_slots = self._free_fetches, self._free_slots
        scoreboard, ready, writers = clock.scoreboard, clock.scoreboard.ready, clock.scoreboard.writers
        step = self._watchers.get(thread.number, chip.step)
        may_hurry = thread.number != JUDGED_FOR_2014 and thread.number not in self._watchers
        last_issue = 0
        while True:
            chip.current, pc = thread, thread.pc
            demand = demands[pc]
            op = demand.op

            bank = first_bank + demand.icache_bank
            while not free_fetches[bank]:
                counts.fetch_conflicts += 1
                tally.fetch_conflicts[pc] += 1
                yield last_issue
            free_fetches[bank] -= 1

            for source in op.waits:
                while ready[source] > self.now:
                    counts.data_stalls += 1
                    tally.stalls[pc] += 1
                    tally.stalls_caused[writers[source]] += 1
                    yield last_issue

            while not free_slots[demand.unit] or (demand.need and not self._meet_need(core, thread, demand)):
                counts.resource_conflicts += 1
                tally.conflicts[pc] += 1
                yield last_issue
            free_slots[demand.unit] -= 1

            chip.current, now = thread, self.now
            if self.executed == self._limit:
                raise past_limit(self._limit)
            if demand.is_simple and may_hurry and not thread.branch:
                # All that the interpreter and the clock would do for it, in half the time.
                counts.issues += 1
                handlers[pc](thread, op)
                thread.pc, thread.next_pc = pc + 1, pc + 2
                thread.executed += 1
                ready[op.dest], writers[op.dest] = now + op.latency, pc
                scoreboard.now = now + 1
                tally.executions[pc] += 1
            else:
                counts.issues += demand.is_work
                counts.idle_issues += demand.is_idle
                scoreboard.now = now
                step(thread)
            self.executed += 1
            if thread.status is not None:
                break
            last_issue = now
            yield last_issue

        while True:  # a HALT never issues
            counts.halted += 1
            yield last_issue

    def _meet_need(self, core: _Core, thread: Thread, demand: Demand) -> bool:
        """Take what an instruction needs besides a slot in its first unit, unless that is refused."""
        op, words, l1, now = demand.op, thread.words, core.l1, self.now
        if op.is_load:
            ready = l1.load(words[op.b] + op.c & WORD, now)
            core.caches.load_ready = ready or 0
            return ready is not None
        match demand.need:
            case Need.STORE:
                return l1.store(words[op.a] + op.c & WORD, now)
            case Need.ADDITION:
                return l1.add_atomically(words[op.a] + op.c & WORD, now)
            case Need.PROBE:
                return l1.has_bank(words[op.b] + op.c & WORD, now)
            case Need.BARRIER | Need.LOCK:
                return not self._chip.global_unit.holds_up(thread, op)
        if not self._free_slots[demand.second_unit]:
            return False
        if demand.need is Need.SECOND_SLOT:
            self._free_slots[demand.second_unit] -= 1
        return True
