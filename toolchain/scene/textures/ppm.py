"""Decodes Netpbm's colour and grey formats, raw and plain."""

import re

from toolchain.scene.model import Texture
from toolchain.scene.textures.raster import TRUNCATED, check_size, pieces, texture

SIGNATURES = (b"P2", b"P3", b"P5", b"P6")

_HEADER = re.compile(rb"P." + rb"(?:\s|#[^\r\n]*+)++(\d{1,9})" * 3 + rb"\s")


def decode(data: bytes) -> Texture:
    header = _HEADER.match(data)
    if not header:
        raise ValueError("expected a width, a height and the largest value")
    width, height, largest = map(int, header.groups())
    check_size(width, height)
    if not 0 < largest < 65536:
        raise ValueError("the largest value must be from 1 to 65535")
    channels = 3 if data[:2] in (b"P3", b"P6") else 1
    count = width * height * channels
    body = data[header.end() :]
    values = (
        _plain(body) if data[:2] in (b"P2", b"P3") else _raw(body, count, largest, header[0].endswith(b"\r"))
    )
    if len(values) < count:
        raise ValueError(TRUNCATED)
    if max(values[:count]) > largest:
        raise ValueError(f"a value is above the largest, {largest}")
    levels = [(255 * value + largest // 2) // largest for value in range(largest + 1)]
    return texture(width, height, bytes([levels[value] for value in values[:count]]), range(channels), True)


def _plain(body: bytes) -> list[int]:
    words = re.sub(rb"#[^\r\n]*", b"", body).split()
    if not all(word.isdigit() and len(word) < 10 for word in words):
        raise ValueError("expected whole numbers")
    return [int(word) for word in words]


def _raw(body: bytes, count: int, largest: int, follows_return: bool) -> list[int]:
    size = 1 if largest < 256 else 2
    if follows_return and len(body) > count * size:
        body = body.removeprefix(b"\n")
    return list(body) if size == 1 else [int.from_bytes(pair, "big") for pair in pieces(body, 2)]
