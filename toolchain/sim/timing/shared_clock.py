"""A thread's clock when its core chooses the cycle of each issue, and answers for the caches."""

from toolchain.sim.core.caches import Caches
from toolchain.sim.core.clock import Clock, Timing
from toolchain.sim.core.op import FILE_SIZE, Op
from toolchain.sim.core.scoreboard import Scoreboard
from toolchain.sim.timing.memory import L1
from toolchain.target.config import Config


class SharedCaches(Caches):
    """Stands in a scoreboard for the thread's own caches, and gives the answers of its core's."""

    def __init__(self, config: Config, l1: L1) -> None:
        super().__init__(config)
        self._l1 = l1.tags
        self.load_ready = 0  # of the load that has just been accepted

    def load(self, address: int, now: int) -> int:
        return self.load_ready - now

    def add_atomically(self, address: int, now: int) -> None:
        pass


class SharedScoreboard(Scoreboard):
    def __init__(self, timing: Timing, caches: SharedCaches) -> None:
        super().__init__(timing.config, timing.step_cache, timing.strictness)
        self.caches = caches
        self.writers = [0] * FILE_SIZE  # the address of the latest instruction, by register

    def _write(self, op: Op, register: int, cycle: int) -> None:
        self.ready[register] = cycle
        self.writers[register] = op.pc


class SharedClock(Clock):
    scoreboard: SharedScoreboard

    def __init__(self, timing: Timing, caches: SharedCaches, keeps_2014: bool) -> None:
        super().__init__(timing)
        self.scoreboard = SharedScoreboard(timing, caches)
        self._caches = caches
        self._keeps_2014 = keeps_2014
        self._executions = timing.step_cache.executions
        if not keeps_2014:
            self.scoreboard_2014.caches = caches

    def issue(self, op: Op) -> None:
        """Its sources are ready, so most instructions have only their results to enter."""
        board = self.scoreboard
        if self._keeps_2014:
            super().issue(op)
        elif op.is_plain or (op.is_load and self._caches.load_ready == board.now + op.latency):
            for register in op.results:
                board.ready[register], board.writers[register] = board.now + op.latency, op.pc
            board.now += 1
            self._executions[op.pc] += 1
            self.addresses.clear()
        else:
            notes = self.addresses or self.selected
            board.issue(op, iter(notes))
            notes.clear()
