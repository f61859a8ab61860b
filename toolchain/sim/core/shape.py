"""How a chip's threads are grouped."""

from attrs import frozen


@frozen
class Shape:
    threads: int  # in each core
    cores: int  # behind each L2
    l2s: int
    threads_per_proc: int = 1  # which take turns, a cycle each
    icaches: int = 1  # in each core
    icache_banks: int = 1

    @property
    def processors(self) -> int:
        """In each core."""
        return self.threads // self.threads_per_proc

    @property
    def all_threads(self) -> int:
        return self.threads * self.cores * self.l2s

    def locate(self, thread: int) -> tuple[int, int, int]:
        """A thread's number in its core, that core's on the chip, and its L2's."""
        core, place = divmod(thread, self.threads)
        return place, core, core // self.cores
