"""Decodes PNG, of every colour type and depth, interlaced or not."""

import struct
import zlib
from typing import NamedTuple

from toolchain.scene.model import Texture
from toolchain.scene.textures.raster import TRUNCATED, check_size, pieces, texture, through_palette

SIGNATURE = b"\x89PNG\r\n\x1a\n"

_PALETTE = 3
# By colour type: the samples in a texel, and their depths.
_TYPES = {0: (1, (1, 2, 4, 8, 16)), 2: (3, (8, 16)), 3: (1, (1, 2, 4, 8)), 4: (2, (8, 16)), 6: (4, (8, 16))}
_ORDERS = {1: (0,), 2: (1, 0, 0, 0), 3: (0, 1, 2), 4: (3, 0, 1, 2)}  # by samples in a texel
# Each pass's first column and row, and its steps.
_ADAM7 = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))


class _Format(NamedTuple):
    width: int
    height: int
    depth: int
    channels: int
    is_interlaced: bool


def decode(data: bytes) -> Texture:
    chunks = _chunks(data)
    if len(chunks.get(b"IHDR", b"")) != 13:
        raise ValueError("it has no header")
    width, height, depth, kind, interlacing = struct.unpack(">IIBB2xB", chunks[b"IHDR"])
    channels, depths = _TYPES.get(kind, (0, ()))
    if depth not in depths:
        raise ValueError(f"there is no colour type {kind} of depth {depth}")
    check_size(width, height)
    samples = _samples(chunks.get(b"IDAT", b""), _Format(width, height, depth, channels, interlacing != 0))
    if kind == _PALETTE:
        samples = through_palette(samples, _palette(chunks))
    elif depth < 8:
        samples = samples.translate(
            bytes(min(255, level * 255 // ((1 << depth) - 1)) for level in range(256))
        )
    return texture(width, height, samples, _ORDERS[len(samples) // (width * height)], is_top_first=True)


def _chunks(data: bytes) -> dict[bytes, bytes]:
    """Those of one kind are joined."""
    bodies: dict[bytes, list[bytes]] = {}
    start = len(SIGNATURE)
    while b"IEND" not in bodies:
        end = start + 8 + int.from_bytes(data[start : start + 4], "big")
        if end + 4 > len(data):
            raise ValueError(TRUNCATED)
        if zlib.crc32(data[start + 4 : end]) != int.from_bytes(data[end : end + 4], "big"):
            raise ValueError("a checksum is wrong")
        bodies.setdefault(data[start + 4 : start + 8], []).append(data[start + 8 : end])
        start = end + 4
    return {kind: b"".join(parts) for kind, parts in bodies.items()}


def _palette(chunks: dict[bytes, bytes]) -> list[bytes]:
    colours = pieces(chunks.get(b"PLTE", b""), 3)
    if alphas := chunks.get(b"tRNS"):
        return [colour + (alphas[index : index + 1] or b"\xff") for index, colour in enumerate(colours)]
    return colours


def _samples(compressed: bytes, form: _Format) -> bytes:
    """One byte for each."""
    width, channels = form.width, form.channels
    try:
        stream = zlib.decompressobj().decompress(compressed, (2 * channels * width + 8) * (form.height + 8))
    except zlib.error:
        raise ValueError("its compressed data is damaged") from None
    samples = bytearray(width * form.height * channels)
    place = 0
    for left, top, across, down in _ADAM7 if form.is_interlaced else ((0, 0, 1, 1),):
        count = len(range(left, width, across)) * channels
        row = bytearray((count * form.depth + 7) // 8)
        for y in range(top, form.height if count else 0, down):
            end = place + 1 + len(row)
            if end > len(stream):
                raise ValueError(TRUNCATED)
            row = _unfilter(stream[place], stream[place + 1 : end], row, max(1, channels * form.depth // 8))
            values, place = _to_bytes(row, form.depth)[:count], end
            for channel in range(channels):
                first = (y * width + left) * channels + channel
                samples[first : (y + 1) * width * channels : across * channels] = values[channel::channels]
    return bytes(samples)


def _unfilter(method: int, filtered: bytes, above: bytearray, step: int) -> bytearray:
    if method == 0:
        return bytearray(filtered)
    if method == 2:
        return bytearray([byte + up & 255 for byte, up in zip(filtered, above, strict=True)])
    if method not in (1, 3, 4):
        raise ValueError(f"there is no filter {method}")
    row = bytearray(step)
    for byte, up, diagonal in zip(filtered, above, bytes(step) + above, strict=False):
        guess = left = row[-step]
        if method == 3:
            guess = left + up >> 1
        elif method == 4:
            to_left, to_up, to_diagonal = (
                abs(up - diagonal),
                abs(left - diagonal),
                abs(left + up - 2 * diagonal),
            )
            if to_left > to_up or to_left > to_diagonal:
                guess = up if to_up <= to_diagonal else diagonal
        row.append(byte + guess & 255)
    return row[step:]


def _to_bytes(row: bytearray, depth: int) -> bytearray:
    if depth >= 8:
        return row[:: depth // 8]
    return bytearray(
        [byte >> shift & (1 << depth) - 1 for byte in row for shift in range(8 - depth, -1, -depth)]
    )
