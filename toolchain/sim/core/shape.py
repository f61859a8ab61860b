"""How a chip's threads are grouped."""

from attrs import frozen


@frozen
class Shape:
    threads: int  # in each core
    cores: int  # behind each L2
    l2s: int

    @property
    def all_threads(self) -> int:
        return self.threads * self.cores * self.l2s

    def locate(self, thread: int) -> tuple[int, int, int]:
        """A thread's number in its core, that core's on the chip, and its L2's."""
        core, place = divmod(thread, self.threads)
        return place, core, core // self.cores
