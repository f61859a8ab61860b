"""The two direct-mapped caches, as one thread sees them with simtrax's DRAM model off."""

from bisect import insort
from operator import itemgetter

from toolchain.target.config import CacheConfig, Config

# How many cycles after it is due a line is first found. An L2 installs its lines when the cycle ends.
L1_LAG, L2_LAG = 0, 1


class Tags:
    """The lines that a cache holds, and those on their way to it. The data is always in main memory."""

    def __init__(self, config: CacheConfig, lag: int) -> None:
        self.latency = config.latency
        self.shift = config.line_shift
        self.mask = (config.words >> config.line_shift) - 1
        self.lines: dict[int, int] = {}  # by index
        self.arrivals: list[tuple[int, int, bool]] = []  # cycle, line, and whether a load asked for it
        self.due: dict[int, int] = {}  # by line, of the arrivals that another load may join
        self._lag = lag
        self._is_on = not config.is_off

    def holds(self, line: int, now: int) -> bool:
        """This also brings `due` up to date."""
        while self.arrivals and self.arrivals[0][0] + self._lag <= now:
            _, arrived, was_loaded = self.arrivals.pop(0)
            self.lines[arrived & self.mask] = arrived
            if was_loaded:
                del self.due[arrived]
        return self.lines.get(line & self.mask) == line and self._is_on

    def evict(self, line: int, now: int) -> None:
        if self.holds(line, now):
            del self.lines[line & self.mask]

    def expect(self, line: int, cycle: int, is_loaded: bool = True) -> None:
        insort(self.arrivals, (cycle, line, is_loaded), key=itemgetter(0))
        if is_loaded:
            self.due[line] = cycle


class Caches:
    def __init__(self, config: Config) -> None:
        self._l1, self._l2 = Tags(config.l1, L1_LAG), Tags(config.l2, L2_LAG)
        self._memory_latency = config.memory_latency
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
            if all((other ^ line) & l1.mask for _, other, _ in l1.arrivals):
                self.certain_hits.update(self._words(line))
            return l1.latency
        if line in l1.due:
            return l1.due[line] - now + l1.latency
        latency = l1.latency + self._load_from_l2(address, now)
        self._expect(line, now + latency, is_loaded=True)
        return latency

    def add_atomically(self, address: int, now: int) -> None:
        """Both levels lose the line, and L1 gets it back when memory has answered."""
        line = address >> self._l1.shift
        self.certain_hits.difference_update(self._words(line))
        self._l1.evict(line, now)
        self._l2.evict(address >> self._l2.shift, now)
        self._expect(line, now + self._l2.latency + self._memory_latency, is_loaded=False)

    def _load_from_l2(self, address: int, now: int) -> int:
        l2 = self._l2
        line = address >> l2.shift
        if l2.holds(line, now):
            return l2.latency
        if line in l2.due:
            return l2.due[line] - now + l2.latency
        l2.expect(line, now + l2.latency + self._memory_latency)
        return l2.latency + self._memory_latency

    def _expect(self, line: int, cycle: int, is_loaded: bool) -> None:
        self._l1.expect(line, cycle, is_loaded)
        if (victim := self._l1.lines.get(line & self._l1.mask)) is not None:
            self.certain_hits.difference_update(self._words(victim))

    def _words(self, line: int) -> range:
        return range(line << self._l1.shift, line + 1 << self._l1.shift)
