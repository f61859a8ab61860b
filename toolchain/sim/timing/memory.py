"""The caches that threads share: their banks, the lines on their way, and main memory's bandwidth.

Each access is an attempt, which may be refused. It takes its banks only if it is accepted.
"""

from toolchain.sim.core.caches import L1_LAG, L2_LAG, Tags
from toolchain.sim.timing.counts import CacheCounts
from toolchain.target.config import CacheConfig, Config

MAX_BACKLOG = 256  # words


class _Cache:
    def __init__(self, config: CacheConfig, lag: int) -> None:
        self.counts = CacheCounts()
        self.tags = Tags(config, lag)
        self._config = config
        self._banks = config.banks
        self._taken = [-1] * config.banks  # the latest cycle, by bank

    def has_bank(self, address: int, now: int) -> bool:
        if self._taken[address % self._banks] == now and not self._config.is_off:
            self.counts.bank_conflicts += 1
            return False
        return True

    def _take_bank(self, address: int, now: int) -> None:
        self._taken[address % self._banks] = now

    def _count_store(self) -> None:
        self.counts.accesses += 1
        self.counts.stores += 1
        self.counts.misses += 1


class L2(_Cache):
    def __init__(self, config: Config, l2s: int) -> None:
        super().__init__(config.l2, L2_LAG)
        self.miss_latency = config.l2.latency + config.memory_latency
        self._drain = config.words_a_cycle(l2s)
        self._backlog = 0
        self._drained_until = 0

    def load(self, address: int, now: int) -> int | None:
        """The cycle in which the line leaves for the L1, or None if the load is refused."""
        if not self.has_bank(address, now):
            return None
        tags, counts = self.tags, self.counts
        line = address >> tags.shift
        if tags.holds(line, now):
            ready = now + tags.latency
            counts.hits += 1
        elif line in tags.due:
            ready = tags.due[line] + tags.latency
            if tags.due[line] > now:
                counts.misses += 1
            elif not self._config.is_off:
                counts.hits += 1
        elif self._transfer_line(now):
            ready = now + self.miss_latency
            tags.expect(line, ready)
            counts.misses += 1
        else:
            return None
        counts.accesses += 1
        self._take_bank(address, now)
        return ready

    def store(self, address: int, now: int) -> bool:
        if not (self.has_bank(address, now) and self._transfer_line(now)):
            return False
        self._count_store()
        self._take_bank(address, now)
        return True

    def add_atomically(self, address: int, now: int) -> bool:
        if not self.has_bank(address, now):
            return False
        self.tags.evict(address >> self.tags.shift, now)
        self._take_bank(address, now)
        return True

    def _transfer_line(self, now: int) -> bool:
        """To or from main memory, if the backlog has room."""
        self._backlog = max(0, self._backlog - self._drain * (now - self._drained_until))
        self._drained_until = now
        if self._backlog >= MAX_BACKLOG:
            self.counts.bandwidth_stalls += 1
            return False
        self._backlog += 1 << self.tags.shift
        return True


class L1(_Cache):
    def __init__(self, config: CacheConfig, l2: L2) -> None:
        super().__init__(config, L1_LAG)
        self._l2 = l2
        self._read: dict[int, tuple[int, int]] = {}  # the latest load's address and cycle, by bank

    def load(self, address: int, now: int) -> int | None:
        """The cycle in which the result is ready, or None if the load is refused."""
        tags, counts = self.tags, self.counts
        line, bank = address >> tags.shift, address % self._banks
        is_copy = False
        if self._taken[bank] == now:
            is_copy = self._config.copies_reads and self._read.get(bank) == (address, now)
            if not (is_copy or self.has_bank(address, now)):
                return None
        if is_copy or tags.holds(line, now):
            ready = now + tags.latency
            counts.hits += 1
        elif line in tags.due:
            ready = tags.due[line] + tags.latency
            counts.misses += 1
            counts.hits_under_miss += 1
        elif (sent := self._l2.load(address, now)) is not None:
            ready = sent + tags.latency
            tags.expect(line, max(ready, now + 1))
            counts.misses += 1
        else:
            return None
        counts.accesses += 1
        self._taken[bank], self._read[bank] = now, (address, now)
        return ready

    def store(self, address: int, now: int) -> bool:
        if not (self.has_bank(address, now) and self._l2.store(address, now)):
            return False
        self._count_store()
        self._take_bank(address, now)
        return True

    def add_atomically(self, address: int, now: int) -> bool:
        """Both levels lose the line, and this one gets it back when memory has answered."""
        if not self.has_bank(address, now):
            return False
        line = address >> self.tags.shift
        self.tags.evict(line, now)
        if not self._l2.add_atomically(address, now):
            return False
        self.tags.expect(line, now + self._l2.miss_latency, is_loaded=False)
        self._take_bank(address, now)
        return True
