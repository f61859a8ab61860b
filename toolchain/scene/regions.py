"""The parts of main memory by name, as its header gives them."""

from bisect import bisect_right
from typing import NamedTuple

from toolchain.scene.memory import QUEUE_WORDS, Extras, Header, MainMemory

_NAMES = {
    Header.MATERIALS: "the materials and textures", Header.BVH: "the BVH", Header.TRIANGLES: "the triangles",
    Header.TEXTURE_COORDINATES: "the texture coordinates", Header.NORMALS: "the normals",
    Header.NODE_COSTS: "the BVH's tables", Header.CAMERA: "the camera", Header.BACKGROUND: "the background",
    Header.LIGHT: "the light", Header.PERMUTATION: "the noise table", Header.HAMMERSLEY: "the sample points",
    Header.EXTRAS: "the list of data files",
}  # fmt: skip
_SET_BY_FLAGS = (Header.RAY_DEPTH, Header.SAMPLES, Header.EPSILON)  # after a dump has been loaded


class Region(NamedTuple):
    start: int
    name: str
    is_read_only: bool

    def describe(self, address: int) -> str:
        within = f", which is word {address - self.start} of" if self.start else " of"
        return f"word {address}{within} {self.name}"


class Regions:
    def __init__(self, memory: MainMemory) -> None:
        self._memory = memory
        self._initial = words = memoryview(memory.initial).cast("I")
        self.first_free = len(words)
        self.first_unfilled = self.first_free + QUEUE_WORDS
        self.lacks_scene = not words[Header.BVH]
        regions = [Region(words[word], name, True) for word, name in _NAMES.items() if words[word]]
        regions += [
            Region(0, "the header", True),
            Region(memory.frame_buffer.start - QUEUE_WORDS, "the work queue", False),
            Region(memory.frame_buffer.start, "the frame buffer", False),
            Region(words[Header.DEPTH_BUFFER] or memory.frame_buffer.stop, "the depth buffer", False),
            Region(self.first_free, "free memory", False),
        ]
        files = range(words[words[Header.EXTRAS] + Extras.DATA_COUNT] if words[Header.EXTRAS] else 0)
        spans = [span for span in map(memory.data_words, files) if span]
        regions += [Region(span.start, "a data file", False) for span in spans]
        self._regions = sorted(regions, key=lambda region: region.start)
        self._starts = [region.start for region in self._regions]

    def at(self, address: int) -> Region:
        return self._regions[max(bisect_right(self._starts, address) - 1, 0)]

    def first_changed(self) -> int | None:
        """The lowest word of the header or the scene that is no longer as it was laid out."""
        for region, end in zip(self._regions, self._starts[1:], strict=False):
            words = range(region.start, min(end, self.first_free) if region.is_read_only else 0)
            if not self._memory.initial.startswith(
                self._memory.words[words.start : words.stop], 4 * words.start
            ):
                for address in words:
                    if self._memory.words[address] != self._initial[address] and address not in _SET_BY_FLAGS:
                        return address
        return None
