"""The two direct-mapped caches, as one thread sees them with simtrax's DRAM model off."""

from bisect import insort

from toolchain.target.config import CacheConfig, Config


class _Level:
    def __init__(self, config: CacheConfig) -> None:
        self.latency = config.latency
        self.shift = config.line_shift
        self.mask = (config.words >> config.line_shift) - 1
        self.lines: dict[int, int] = {}  # by index
        self.arrivals: list[tuple[int, int]] = []  # cycle and line, earliest first

    def holds(self, line: int, now: int) -> bool:
        while self.arrivals and self.arrivals[0][0] < now:
            _, arrived = self.arrivals.pop(0)
            self.lines[arrived & self.mask] = arrived
        return self.lines.get(line & self.mask) == line

    def evict(self, line: int, now: int) -> None:
        if self.holds(line, now):
            del self.lines[line & self.mask]


class Caches:
    def __init__(self, config: Config) -> None:
        self._l1, self._l2 = _Level(config.l1), _Level(config.l2)
        self._memory_latency = config.memory_latency
        self._requested: dict[int, int] = {}  # when each line that a load asked for arrives in L1
        self.hit_latency = config.l1.latency
        # Words that are known to hit at any time until the next miss, so that many are checked in one step.
        self.certain_hits: set[int] = set()

    def in_l1(self, address: int, now: int) -> bool:
        return self._l1.holds(address >> self._l1.shift, now)

    def load(self, address: int, now: int) -> int:
        """The latency of a load that issues now."""
        if address in self.certain_hits:
            return self.hit_latency
        l1 = self._l1
        line = address >> l1.shift
        if l1.holds(line, now):
            if all((other ^ line) & l1.mask for _, other in l1.arrivals):
                self.certain_hits.update(self._words(line))
            return l1.latency
        if self._requested.get(line, -1) >= now:
            return self._requested[line] - now + l1.latency
        latency = l1.latency + self._load_from_l2(address, now)
        self._requested[line] = now + latency
        self._expect(line, now + latency)
        return latency

    def add_atomically(self, address: int, now: int) -> None:
        """Both levels lose the line, and L1 gets it back when memory has answered."""
        line = address >> self._l1.shift
        self.certain_hits.difference_update(self._words(line))
        self._l1.evict(line, now)
        self._l2.evict(address >> self._l2.shift, now)
        self._expect(line, now + self._l2.latency + self._memory_latency)

    def _load_from_l2(self, address: int, now: int) -> int:
        l2 = self._l2
        line = address >> l2.shift
        if l2.holds(line, now):
            return l2.latency
        insort(l2.arrivals, (now + l2.latency + self._memory_latency, line))
        return l2.latency + self._memory_latency

    def _expect(self, line: int, cycle: int) -> None:
        insort(self._l1.arrivals, (cycle, line))
        if (victim := self._l1.lines.get(line & self._l1.mask)) is not None:
            self.certain_hits.difference_update(self._words(victim))

    def _words(self, line: int) -> range:
        return range(line << self._l1.shift, line + 1 << self._l1.shift)
