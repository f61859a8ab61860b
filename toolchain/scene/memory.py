"""Main memory: shared, addressed by words, and costing only what is used."""

import mmap
from array import array
from collections.abc import Iterable
from enum import IntEnum

from toolchain.support.diagnostics import ToolError

# Where the host refuses to map all of main memory, this many free words are fast, and the rest still right.
_NEAR_FREE_WORDS = 1 << 22
_WORDS_AT_A_TIME = 1 << 14  # a large temporary costs as much as the copy
CHANNELS = 3
QUEUE_WORDS = 2  # just before the frame buffer, and again at the start of free memory
NODE_WORDS = 8
TRIANGLE_WORDS = 11


class Header(IntEnum):
    """The words through which a program finds everything else."""

    WIDTH = 1  # then its inverse, and itself as a float
    HEIGHT = 4  # likewise
    FRAME_BUFFER = 7
    BVH = 8
    MATERIALS = 9
    CAMERA = 10
    BACKGROUND = 11
    LIGHT = 12
    PERMUTATION = 13
    FIRST_FREE = 14
    LAST_FREE = 15
    RAY_DEPTH = 16
    SAMPLES = 17
    EPSILON = 18
    HAMMERSLEY = 19
    EXTRAS = 20  # ours: simtrax leaves it 0
    NODE_COUNT = 21
    NODE_COSTS = 22
    LOG_THREADS = 23
    SECOND_BVH = 24
    THREADS = 25
    SUBTREE_SIZES = 26
    ROTATION_FLAGS = 27
    TRIANGLES = 28
    TRIANGLE_COUNT = 29
    TEXTURE_COORDINATES = 30
    DEPTH_BUFFER = 31
    PARENTS = 32
    TREELET_NUMBERS = 33
    TREELET_COUNT = 34
    CORES = 35
    NORMALS = 36
    NODE_TREELET_COUNT = 37
    PACKS_SPLIT_AXIS = 38
    MATERIAL_COUNT = 39  # as in 2016; in 2014 the work queue starts here
    WORK_QUEUE = 40


class Extras(IntEnum):
    """The words of the block that holds what simtrax lacks. trax.h reads them."""

    OPTICS = 0  # the address of the materials' second table, or 0
    DATA_COUNT = 1
    DATA = 2  # from here, each file's address and its length in bytes


class Contents:
    """Main memory as it is being filled. Each `add_` method returns the address of what it adds."""

    def __init__(self, start: bytes = b"") -> None:
        self.data = bytearray(start)

    @property
    def end(self) -> int:
        return len(self.data) // 4

    def __setitem__(self, address: int, value: int) -> None:
        self.data[4 * address : 4 * address + 4] = value.to_bytes(4, "little")

    def add_bytes(self, data: bytes | bytearray | memoryview) -> int:
        """Zeros fill the last word."""
        address = self.end
        self.data += data
        self.data += bytes(-len(self.data) % 4)
        return address

    def add_ints(self, values: Iterable[int]) -> int:
        return self.add_bytes(array("i", values).tobytes())

    def add_widened(self, data: bytes) -> int:
        """A word for each byte."""
        words = bytearray(4 * len(data))
        words[::4] = data
        return self.add_bytes(words)

    def add_floats(self, values: Iterable[float]) -> int:
        return self.add_bytes(array("f", values).tobytes())

    def add_repeated(self, value: float, count: int) -> int:
        address = self.end
        for start in range(0, count, _WORDS_AT_A_TIME):
            self.data += array("f", [value]).tobytes() * min(count - start, _WORDS_AT_A_TIME)
        return address


class MainMemory:
    """The low addresses are in one buffer, seen as `words` and as `floats`."""

    def __init__(self, contents: bytes | bytearray, size: int) -> None:
        self.size = size
        self.initial = contents
        try:
            self._buffer = _zeros(size)
        except OSError:
            self._buffer = _zeros(min(size, len(contents) // 4 + _NEAR_FREE_WORDS))
        self._buffer.write(contents)
        self.words = memoryview(self._buffer).cast("I")
        self.floats = memoryview(self._buffer).cast("f")
        self._far: dict[int, int] = {}
        self.width, self.height = self.words[Header.WIDTH], self.words[Header.HEIGHT]
        start = self.words[Header.FRAME_BUFFER]
        self.frame_buffer = range(start, start + CHANNELS * self.width * self.height)

    def read(self, address: int) -> int:
        return self.words[address] if address < len(self.words) else self._far.get(address, 0)

    def write(self, address: int, value: int) -> None:
        if address < len(self.words):
            self.words[address] = value
        else:
            self._far[address] = value

    def view(self, first: int, count: int) -> memoryview:
        """Some words as they are now, as a buffer of unsigned integers."""
        if not 0 <= first <= first + count <= self.size:
            raise ToolError(f"{count} words from {first} are not in the main memory of {self.size} words")
        if first + count <= len(self.words):
            return self.words[first : first + count]
        return memoryview(array("I", map(self.read, range(first, first + count))))

    def data_words(self, number: int) -> range:
        """The addresses of a data file, as the run was given it."""
        start = memoryview(self.initial).cast("I")
        extras = start[Header.EXTRAS]
        count = start[extras + Extras.DATA_COUNT] if extras else 0
        if not 0 <= number < count:
            raise ToolError(f"there is no data file {number}: main memory has {count}, counted from 0")
        address, length = start[extras + Extras.DATA + 2 * number :][:2]
        return range(address, address + (length + 3) // 4)

    def data(self, number: int) -> memoryview:
        """The words that a data file was put in, as they are now."""
        words = self.data_words(number)
        return self.view(words.start, len(words))

    def as_loaded(self) -> "MainMemory":
        """A copy of one that no program has run on."""
        copy, end = MainMemory(self.initial, self.size), len(self.initial) // 4 + QUEUE_WORDS
        copy.words[:end] = self.words[:end]
        return copy

    def pixel_words(self, x: int, y: int) -> range:
        """Rows count from the bottom."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise ToolError(f"there is no pixel ({x}, {y}) in a picture of {self.width} by {self.height}")
        first = CHANNELS * (y * self.width + x)
        return self.frame_buffer[first : first + CHANNELS]

    def has_changed_only_pictures(self) -> bool:
        """Of what was laid out: the frame buffer, the depth buffer after it, and the work queue before it."""
        start = self.frame_buffer.start - QUEUE_WORDS
        end = self.frame_buffer.stop + self.width * self.height
        rest = self.words[end : len(self.initial) // 4]
        return self.initial.startswith(self.words[:start]) and self.initial.endswith(rest)

    def has_pixels_of_four_words(self) -> bool:
        """Whether stores ran on through the depth buffer, and skipped every fourth word of both buffers."""
        start, stop = self.frame_buffer.start, self.frame_buffer.stop
        end, initial = stop + self.width * self.height, memoryview(self.initial).cast("I")
        return (
            stop + 1 < end <= len(initial)
            and all((self.words[at] == initial[at]) == ((at - start) % 4 == 3) for at in range(stop, end))
            and not any(self.words[start + 3 : stop : 4])
        )

    def picture(self) -> bytes:
        return self._buffer[4 * self.frame_buffer.start : 4 * self.frame_buffer.stop]

    def picture_has_changed(self) -> bool:
        return self.picture() != self.initial[4 * self.frame_buffer.start : 4 * self.frame_buffer.stop]


def _zeros(words: int) -> mmap.mmap:
    return mmap.mmap(-1, 4 * words, access=mmap.ACCESS_COPY)
