"""Turns the frame buffer, or each pixel's cost, into a picture file."""

import struct
import zlib
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from toolchain.scene.memory import CHANNELS

PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

# From cheap to dear: black, violet, red, orange, pale yellow.
_HEAT_COLOURS = ((0, 0, 4), (87, 16, 110), (188, 55, 84), (249, 142, 9), (252, 255, 164))


class Picture(NamedTuple):
    width: int
    height: int
    samples: bytes  # red, green and blue, bottom row first

    def rows_from_top(self) -> list[bytes]:
        length = CHANNELS * self.width
        return [self.samples[y * length : (y + 1) * length] for y in reversed(range(self.height))]


def from_frame_buffer(width: int, height: int, frame_buffer: bytes) -> Picture:
    """As simtrax does it: the low eight bits of `(int)(value * 255)`, in single precision and unclamped."""
    scaled = array("f", [value * 255.0 for value in memoryview(frame_buffer).cast("f")])
    try:
        samples = bytes(map(float.__trunc__, scaled))
    except (ValueError, OverflowError):
        samples = bytes([int(each) & 255 if -2147483648.0 <= each < 2147483648.0 else 0 for each in scaled])
    return Picture(width, height, samples)


def from_costs(width: int, height: int, costs: Sequence[int]) -> tuple[Picture, int]:
    """Also returns the cost that has the brightest colour. A few pixels may cost more, such as the first."""
    brightest = max(1, sorted(costs)[(len(costs) - 1) * 99 // 100] or max(costs))
    palette = [_heat_colour(level / 255) for level in range(256)]
    return Picture(
        width, height, b"".join(palette[min(255 * cost // brightest, 255)] for cost in costs)
    ), brightest


def encode_png(picture: Picture) -> bytes:
    header = struct.pack(">IIBBBBB", picture.width, picture.height, 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row for row in picture.rows_from_top()))
    return PNG_SIGNATURE + _chunk(b"IHDR", header) + _chunk(b"IDAT", rows) + _chunk(b"IEND", b"")


def encode_ppm(picture: Picture) -> bytes:
    return f"P6\n{picture.width} {picture.height}\n255\n".encode() + b"".join(picture.rows_from_top())


def _chunk(kind: bytes, body: bytes) -> bytes:
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def _heat_colour(share: float) -> bytes:
    place = share * (len(_HEAT_COLOURS) - 1)
    stop = min(int(place), len(_HEAT_COLOURS) - 2)
    pairs = zip(_HEAT_COLOURS[stop], _HEAT_COLOURS[stop + 1], strict=True)
    return bytes(round(low + (high - low) * (place - stop)) for low, high in pairs)
