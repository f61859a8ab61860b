"""Decodes Truevision TGA: true colour, grey and colour-mapped, with or without run lengths."""

import struct

from toolchain.scene.model import Texture
from toolchain.scene.textures.raster import TRUNCATED, check_size, pieces, texture, through_palette

_HEADER = struct.Struct("<BBBHHB4xHHBB")
_MAPPED, _COLOUR, _GREY = 1, 2, 3
_RUN_LENGTHS = 8
_RIGHT_FIRST, _TOP_FIRST = 0x10, 0x20
_DEPTHS = {_MAPPED: (8,), _COLOUR: (15, 16, 24, 32), _GREY: (8, 16)}
_ORDERS = {1: (0,), 2: (1, 0, 0, 0), 3: (2, 1, 0), 4: (3, 2, 1, 0)}  # by bytes to a texel


def decode(data: bytes) -> Texture:
    if len(data) < _HEADER.size:
        raise ValueError(TRUNCATED)
    skipped, has_map, kind, first, entries, entry_depth, width, height, depth, flags = _HEADER.unpack_from(
        data
    )
    is_packed, kind = kind & _RUN_LENGTHS, kind & ~_RUN_LENGTHS
    if depth not in _DEPTHS.get(kind, ()) or (kind == _MAPPED and entry_depth not in _DEPTHS[_COLOUR]):
        raise ValueError("its header is not a TGA file's")
    check_size(width, height)
    map_start = _HEADER.size + skipped
    start = map_start + (entries * _bytes(entry_depth) if has_map else 0)
    length = width * height * _bytes(depth)
    samples = _unpack(data, start, length, _bytes(depth)) if is_packed else data[start : start + length]
    if len(samples) < length:
        raise ValueError(TRUNCATED)
    if kind == _MAPPED:
        depth = entry_depth
        palette = [bytes(_bytes(depth))] * first + pieces(data[map_start:start], _bytes(depth))
        samples = through_palette(samples, palette)
    if flags & _RIGHT_FIRST:
        samples, flags = b"".join(reversed(pieces(samples, _bytes(depth)))), flags ^ _TOP_FIRST
    if kind != _GREY and _bytes(depth) == 2:
        samples, depth = _widen(samples), 24
    return texture(width, height, samples, _ORDERS[_bytes(depth)], bool(flags & _TOP_FIRST))


def _bytes(depth: int) -> int:
    return (depth + 7) // 8


def _unpack(data: bytes, place: int, length: int, size: int) -> bytes:
    samples = bytearray()
    while len(samples) < length and place < len(data):
        is_run, count = data[place] & 0x80, (data[place] & 0x7F) + 1
        end = place + 1 + (size if is_run else size * count)
        if end > len(data):
            break
        samples += data[place + 1 : end] * (count if is_run else 1)
        place = end
    return bytes(samples[:length])


def _widen(samples: bytes) -> bytes:
    """From five bits for each of blue, green and red to eight."""
    texels = struct.iter_unpack("<H", samples)
    return bytes([((texel >> shift & 31) * 255 + 15) // 31 for (texel,) in texels for shift in (0, 5, 10)])
