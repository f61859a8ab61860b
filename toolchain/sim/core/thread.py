"""The state that is private to one thread, and how it starts."""

import mmap
from collections.abc import Callable
from functools import cache

from toolchain.objects.image import Image
from toolchain.sim.core.calls import CallStack
from toolchain.sim.core.clock import Clock
from toolchain.sim.core.host_memory import dense, spread
from toolchain.sim.core.meanings import LANE_STRIDE
from toolchain.sim.core.op import CARRY, FILE_SIZE, TEMPORARIES, Op
from toolchain.sim.core.shape import Shape
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import align_up
from toolchain.target import registers

# Both are for all threads together.
MAX_LOCAL_BYTES = 1 << 33
MAX_DATA_BYTES = 1 << 30

# Filling a store takes the host's memory. Past this much in all, only the two ends of each get garbage.
_MAX_GARBAGE_BYTES = 1 << 28
_GARBAGE_PERIOD = 1021


class Thread:
    """Its registers are one buffer, seen as `words` and as `floats`, and so is its local store."""

    def __init__(
        self, number: int, shape: Shape, local: memoryview, clock: Clock, calls: CallStack, lanes: int = 1
    ) -> None:
        self.number = number
        self.clock = clock
        self.calls = calls
        self.executed = 0
        self.pc = 0
        self.next_pc = 1
        self.branch: Op | None = None  # the one in whose delay slot `pc` is
        self.status: int | None = None  # once it has halted

        size = FILE_SIZE + TEMPORARIES if lanes == 1 else lanes * LANE_STRIDE
        file = memoryview(bytearray(_garbage(4 * size)))
        self.words, self.floats = file.cast("I"), file.cast("f")
        for name, value in zip(("$TID", "$CID", "$L2ID"), shape.locate(number), strict=True):
            self.words[registers.BY_NAME[name]] = value
        self.words[CARRY] = 0

        self.local = local
        self.local_halves = local.cast("H")
        self.local_words = local.cast("I")
        self.local_floats = local.cast("f")


# Does an instruction's work. A branch's returns its target if it is taken.
Handler = Callable[[Thread, Op], int | None]


def load_local_stores(image: Image, count: int) -> list[memoryview]:
    """Each has the image's data, and then garbage."""
    size = align_up(max(image.local_size, len(image.data), 1), 4)
    stores = f"{count} local stores of {size} bytes"
    if count * size > MAX_LOCAL_BYTES:
        raise ToolError(f"{stores} are past the limit of {MAX_LOCAL_BYTES} bytes in all")
    if count * len(image.data) > MAX_DATA_BYTES:
        raise ToolError(f"the initialised data in {stores} is past the limit of {MAX_DATA_BYTES} bytes")
    stride = spread(size)
    try:
        total = count * stride
        memory = memoryview(
            dense(total)
            if count * size <= _MAX_GARBAGE_BYTES
            else mmap.mmap(-1, total, access=mmap.ACCESS_COPY)
        )
    except OSError:
        raise ToolError(f"out of memory: there is no room for {stores}") from None

    reach = min(size, _MAX_GARBAGE_BYTES // count // 2)
    bottom, top = _garbage(reach), _garbage(reach, start=size - reach)
    views = [memory[start : start + size] for start in range(0, total, stride)]
    for view in views:
        view[:reach] = bottom
        view[size - reach :] = top
        view[: len(image.data)] = image.data
    return views


def _garbage(size: int, start: int = 0) -> bytes:
    """The same in every run, so that a failure can be repeated."""
    phase = start % _GARBAGE_PERIOD
    return (_pattern() * (size // _GARBAGE_PERIOD + 2))[phase : phase + size]


@cache
def _pattern() -> bytes:
    """No byte is zero, so no garbage passes for a null pointer or the end of a string."""
    return bytes(1 + pow(10, 100 + index, _GARBAGE_PERIOD) % 255 for index in range(_GARBAGE_PERIOD))
