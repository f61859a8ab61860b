"""The state that is private to one thread."""

from functools import cache

from toolchain.objects.image import Image
from toolchain.sim.calls import CallStack
from toolchain.sim.op import CARRY, FILE_SIZE, Op
from toolchain.sim.settings import Settings
from toolchain.sim.timing.clock import Clock
from toolchain.support.integers import align_up
from toolchain.target import registers

_GARBAGE_PERIOD = 1021


class Thread:
    """Its registers are one buffer, seen as `words` and as `floats`, and so is its local store."""

    def __init__(self, number: int, image: Image, settings: Settings, clock: Clock, calls: CallStack) -> None:
        self.number = number
        self.clock = clock
        self.calls = calls
        self.executed = 0
        self.pc = 0
        self.next_pc = 1
        self.branch: Op | None = None  # the one in whose delay slot `pc` is
        self.status: int | None = None  # once it has halted
        self.print_hints = 0

        file = memoryview(_garbage(4 * FILE_SIZE))
        self.words, self.floats = file.cast("I"), file.cast("f")
        core, place = divmod(number, settings.threads)
        for name, value in (("$TID", place), ("$CID", core), ("$L2ID", core // settings.cores)):
            self.words[registers.BY_NAME[name]] = value
        self.words[CARRY] = 0

        self.local = _garbage(align_up(max(image.local_size, len(image.data)), 4))
        self.local[: len(image.data)] = image.data
        view = memoryview(self.local)
        self.local_halves, self.local_words, self.local_floats = (
            view.cast("H"),
            view.cast("I"),
            view.cast("f"),
        )


def _garbage(size: int) -> bytearray:
    """The same in every run, so that a failure can be repeated."""
    return bytearray((_pattern() * (size // _GARBAGE_PERIOD + 1))[:size])


@cache
def _pattern() -> bytes:
    """No byte is zero, so no garbage passes for a null pointer or the end of a string."""
    return bytes(1 + pow(10, 100 + index, _GARBAGE_PERIOD) % 255 for index in range(_GARBAGE_PERIOD))
