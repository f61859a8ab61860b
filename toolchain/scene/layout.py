"""Fills main memory as simtrax does, and reads and writes its dumps: the words alone, little-endian."""

import struct
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from toolchain.scene.memory import (
    CHANNELS,
    NODE_WORDS,
    QUEUE_WORDS,
    TRIANGLE_WORDS,
    Contents,
    Extras,
    Header,
    MainMemory,
)
from toolchain.scene.parameters import Parameters
from toolchain.scene.tables import PERLIN_PERMUTATION, hammersley_points
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_bytes
from toolchain.support.floats import from_float

if TYPE_CHECKING:
    from toolchain.scene.model import Scene

MAX_PIXELS = 1 << 24
MAX_DATA_BYTES = 2**31 - 1  # in one buffer, so that a program can count them in an int
_FAR_DEPTH = 1e6
_ADDRESSES = (
    Header.BVH, Header.MATERIALS, Header.CAMERA, Header.BACKGROUND, Header.LIGHT, Header.PERMUTATION,
    Header.HAMMERSLEY, Header.TRIANGLES, Header.TEXTURE_COORDINATES, Header.DEPTH_BUFFER, Header.NORMALS,
)  # fmt: skip


def lay_out(parameters: Parameters, scene: "Scene | None" = None, data: Sequence[Any] = ()) -> MainMemory:
    """`data` has buffers, such as bytes or NumPy's arrays, for `trax_data`."""
    pixels = parameters.width * parameters.height
    if pixels > MAX_PIXELS:
        raise ToolError(
            f"a picture of {parameters.width} by {parameters.height} is past the limit of {MAX_PIXELS} pixels"
        )
    contents = Contents()
    contents.add_ints([0] * Header.WORK_QUEUE + [pixels, 0])
    _describe_run(contents, parameters)
    contents[Header.FRAME_BUFFER] = contents.add_repeated(0.0, CHANNELS * pixels)
    contents[Header.DEPTH_BUFFER] = contents.add_repeated(_FAR_DEPTH, pixels)
    if scene:
        from toolchain.scene.placement import place

        place(scene, contents, parameters)
    contents[Header.PERMUTATION] = contents.add_ints(list(PERLIN_PERMUTATION) * 2)
    contents[Header.HAMMERSLEY] = contents.add_floats(hammersley_points())
    if scene or data:
        optics = [number for material in scene.materials for number in material.optics.words] if scene else []
        _add_extras(contents, contents.add_floats(optics) if optics else 0, data, parameters)
    contents[Header.FIRST_FREE] = contents.end
    contents[Header.LAST_FREE] = parameters.memory_words - 1
    memory = _memory(contents.data, parameters, "the picture and the scene need")
    # The free words start with the head and the tail of an empty queue. A dump ends before them.
    for address in range(contents.end, min(contents.end + QUEUE_WORDS, memory.size)):
        memory.write(address, contents.end + QUEUE_WORDS)
    return memory


def load_dump(path: str, parameters: Parameters, data: Sequence[Any] = ()) -> MainMemory:
    """Any `data` takes the place of the dump's own."""
    dump = read_bytes(path)
    if flaw := _flaw(dump):
        raise ToolError(f"{path}: not a whole memory dump: {flaw}")
    if not data:
        return _memory(dump, parameters, f"{path} holds")
    words, contents = memoryview(dump).cast("I"), Contents(dump)
    extras = words[Header.EXTRAS]
    _add_extras(contents, words[extras + Extras.OPTICS] if extras else 0, data, parameters)
    contents[Header.FIRST_FREE] = contents.end
    return _memory(contents.data, parameters, f"{path} holds")


def change_header(
    memory: MainMemory, samples: int | None, ray_depth: int | None, epsilon: float | None
) -> None:
    """Put any of these in the place of a dump's own."""
    if samples is not None:
        memory.words[Header.SAMPLES] = samples
    if ray_depth is not None:
        memory.words[Header.RAY_DEPTH] = ray_depth
    if epsilon is not None:
        memory.words[Header.EPSILON] = from_float(epsilon, 32)


def starting_words(memory: MainMemory) -> bytes:
    """All that is not zero in memory that no program has run on."""
    return memory.view(0, min(len(memory.initial) // 4 + QUEUE_WORDS, memory.size)).tobytes()


def reserved_names(memory: MainMemory) -> dict[str, int]:
    """The addresses that assembly for simtrax 2014 can name."""
    words = {
        "start_framebuffer": Header.FRAME_BUFFER,
        "start_scene": Header.BVH,
        "start_matls": Header.MATERIALS,
        "start_camera": Header.CAMERA,
        "start_bg_color": Header.BACKGROUND,
        "start_light": Header.LIGHT,
        "start_permutation": Header.PERMUTATION,
    }
    addresses = {name: memory.words[word] for name, word in words.items()}
    return addresses | {"start_wq": memory.frame_buffer.start - QUEUE_WORDS}


def _add_extras(contents: Contents, optics: int, data: Sequence[Any], parameters: Parameters) -> None:
    """They come after all of simtrax's blocks, so that none of those moves."""
    buffers = [_buffer(each, number) for number, each in enumerate(data)]
    end = contents.end + Extras.DATA + sum(2 + (each.nbytes + 3) // 4 for each in buffers)
    if buffers:
        _check_size(end, parameters, "the picture, the scene and the data need")
    places = [(contents.add_bytes(each), each.nbytes) for each in buffers]
    directory = [word for place in places for word in place]
    contents[Header.EXTRAS] = contents.add_ints([optics, len(places), *directory])


def _buffer(data: Any, number: int) -> memoryview:
    try:
        view = memoryview(data)
    except TypeError:
        raise ToolError(f"data {number} is a {type(data).__name__}, and not a buffer such as bytes") from None
    if view.nbytes > MAX_DATA_BYTES:
        raise ToolError(f"data file {number} is past the limit of {MAX_DATA_BYTES} bytes")
    return view if view.c_contiguous else memoryview(view.tobytes())


def _describe_run(contents: Contents, parameters: Parameters) -> None:
    for word, size in ((Header.WIDTH, parameters.width), (Header.HEIGHT, parameters.height)):
        contents[word], contents[word + 1], contents[word + 2] = _dimension(size)
    contents[Header.RAY_DEPTH] = parameters.ray_depth
    contents[Header.SAMPLES] = parameters.samples
    contents[Header.EPSILON] = from_float(parameters.epsilon, 32)
    contents[Header.THREADS] = parameters.threads * parameters.cores
    contents[Header.LOG_THREADS] = (parameters.threads * parameters.cores).bit_length() - 1
    contents[Header.CORES] = parameters.cores
    contents[Header.PACKS_SPLIT_AXIS] = parameters.records.pack_split_axis


def _dimension(size: int) -> tuple[int, int, int]:
    return size, from_float(1 / size, 32), from_float(size, 32)


def _memory(data: bytes | bytearray, parameters: Parameters, subject: str) -> MainMemory:
    _check_size(len(data) // 4, parameters, subject)
    return MainMemory(data, parameters.memory_words)


def _check_size(words: int, parameters: Parameters, subject: str) -> None:
    limit = parameters.memory_words
    if words > limit:
        raise ToolError(
            f"{subject} {words} words, past the limit of {limit} that the configuration gives main memory"
        )


def _flaw(data: bytes) -> str | None:
    """A dump has no checksum, so only its header and its length can be checked."""
    length = len(data) // 4
    if len(data) % 4 or length < Header.WORK_QUEUE:
        return f"it has {len(data)} bytes"
    header = struct.unpack_from(f"<{int(Header.WORK_QUEUE)}I", data)
    for word in (Header.WIDTH, Header.HEIGHT):
        if not header[word] or header[word : word + 3] != _dimension(header[word]):
            return f"words {int(word)} to {word + 2} do not give the picture's {word.name.lower()}"
    if length < header[Header.FIRST_FREE]:
        return f"it ends after {length} of its {header[Header.FIRST_FREE]} words"
    pixels, triangles = header[Header.WIDTH] * header[Header.HEIGHT], header[Header.TRIANGLE_COUNT]
    ends = {
        **{word: header[word] for word in _ADDRESSES},
        Header.FRAME_BUFFER: header[Header.FRAME_BUFFER] + CHANNELS * pixels,
        Header.TRIANGLE_COUNT: header[Header.TRIANGLES] + TRIANGLE_WORDS * triangles,
        Header.NODE_COUNT: header[Header.BVH] + NODE_WORDS * header[Header.NODE_COUNT],
    }
    if extras := header[Header.EXTRAS]:
        files = struct.unpack_from("<I", data, 4 * min(extras + Extras.DATA_COUNT, length - 1))[0]
        ends[Header.EXTRAS] = extras + Extras.DATA + 2 * files
    for word, end in ends.items():
        if end > length:
            return f"word {int(word)} ({word.name.lower().replace('_', ' ')}) reaches past its end"
    return None
