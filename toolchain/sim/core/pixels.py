"""Watches the frame buffer: whether it is written, the first bad value, and what each pixel costs."""

from array import array

from attrs import frozen

from toolchain.scene.memory import CHANNELS, MainMemory
from toolchain.sim.core.formulas import SIGN
from toolchain.sim.core.thread import Thread
from toolchain.sim.core.traps import Trap
from toolchain.support.floats import to_float

ONE = 0x3F800000  # the bits of 1.0: those of every other good value but -0.0 are less
_SAMPLED_ROWS = 100


@frozen
class BadPixel:
    description: str
    thread: int
    pc: int


class PixelWatch:
    def __init__(self, memory: MainMemory, threads: int, is_fatal: bool) -> None:
        self.written = False
        self.first_bad: BadPixel | None = None
        self.costs: array[int] | None = None
        # A pixel that ends as it began has been written if it was given a zero, which each engine marks here.
        self.zeroed = bytearray(memory.width * memory.height)
        self._memory = memory
        self._is_fatal = is_fatal
        self.last_cycles = array("q", [0]) * threads  # when each thread last wrote to a pixel

    def count_costs(self) -> None:
        self.costs = array("q", [0]) * (self._memory.width * self._memory.height)

    def see(self, thread: Thread, pc: int, address: int, bits: int) -> None:
        """Take note of a store to main memory that is about to happen."""
        if address not in self._memory.frame_buffer:
            return
        self.written = True
        pixel, channel = divmod(address - self._memory.frame_buffer.start, CHANNELS)
        if not bits:
            self.zeroed[pixel] = True
        if self.first_bad is None and _is_bad(bits):
            y, x = divmod(pixel, self._memory.width)
            value = to_float(bits, 32)
            what = "NaN" if value != value else f"{value:.9g}, which is outside 0 to 1"
            description = f"the {('red', 'green', 'blue')[channel]} of pixel ({x}, {y}) is set to {what}"
            if self._is_fatal:
                raise Trap(description)
            self.first_bad = BadPixel(description, thread.number, pc)
        if self.costs is not None:
            # A pixel costs what its thread has done since it last wrote to one.
            now = thread.clock.now
            self.costs[pixel] += now - self.last_cycles[thread.number]
            self.last_cycles[thread.number] = now

    def count_bad(self) -> int:
        """How many pixels are bad now. A program may pass through bad values, as when it sums samples."""
        if self.first_bad is None:
            return 0
        words = self._memory.words[self._memory.frame_buffer.start : self._memory.frame_buffer.stop]
        pixels = zip(*(words[channel::CHANNELS] for channel in range(CHANNELS)), strict=True)
        return sum(max(pixel) > ONE and any(map(_is_bad, pixel)) for pixel in pixels)

    def never_written(self) -> bytes:
        """A 1 for each such pixel and a 0 for the others, if any other was written."""
        picture, black = self._memory.picture(), bytes(4 * CHANNELS)
        if black not in picture or not (
            self.written or self._memory.picture_has_changed() or any(self.zeroed)
        ):
            return b""
        starts = range(0, len(picture), len(black))
        pixels = zip(starts, self.zeroed, strict=True)
        return bytes(not is_zeroed and picture.startswith(black, start) for start, is_zeroed in pixels)

    def share_drawn(self) -> float:
        """An estimate: the span of the rows that are not black, from a sample of them."""
        memory = self._memory
        length = CHANNELS * memory.width
        rows = range(0, memory.height, memory.height // _SAMPLED_ROWS + 1)
        starts = [memory.frame_buffer.start + y * length for y in rows]
        drawn = [index for index, start in enumerate(starts) if any(memory.words[start : start + length])]
        return (drawn[-1] - drawn[0] + 1) / len(starts) if drawn else 0.0


def _is_bad(bits: int) -> bool:
    return bits > ONE and bits != SIGN
