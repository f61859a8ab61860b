"""Pictures as bytes of red, green and blue, top row first, read independently of the simulator's code."""

import math
import struct
import zlib


def framebuffer_pixels(framebuffer, width):
    """The picture that simtrax makes of a frame buffer."""
    levels = bytes(_level(value) for (value,) in struct.iter_unpack("<f", framebuffer))
    rows = [levels[start : start + 3 * width] for start in range(0, len(levels), 3 * width)]
    return b"".join(reversed(rows))


def _level(value):
    if not math.isfinite(value) or abs(value) >= 2**31 / 255:
        return 0
    (product,) = struct.unpack("<f", struct.pack("<f", value * 255))
    return int(product) & 255


def png_pixels(data):
    chunks = {}
    offset = 8
    while offset < len(data):
        size, kind = struct.unpack_from(">I4s", data, offset)
        chunks[kind] = chunks.get(kind, b"") + data[offset + 8 : offset + 8 + size]
        offset += size + 12
    width, height, depth, colour_type = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    channels = {0: 1, 2: 3, 3: 1, 6: 4}[colour_type]
    rows = _unfilter(zlib.decompress(chunks[b"IDAT"]), height, channels)
    if channels > 1:
        return b"".join(row[x * channels : x * channels + 3] for row in rows for x in range(width))
    top = (1 << depth) - 1
    palette = chunks.get(b"PLTE") or bytes(level * 255 // top for level in range(top + 1) for _ in "rgb")
    indices = [row[x * depth // 8] >> (8 - depth - x * depth % 8) & top for row in rows for x in range(width)]
    return b"".join(palette[3 * index : 3 * index + 3] for index in indices)


def _unfilter(data, height, step):
    stride = len(data) // height
    rows = [bytearray(step + stride - 1)]
    for start in range(0, len(data), stride):
        above, row = rows[-1], bytearray(step) + data[start + 1 : start + stride]
        for i in range(step, len(row)):
            row[i] = (row[i] + _prediction(data[start], row[i - step], above[i], above[i - step])) & 255
        rows.append(row)
    return [bytes(row[step:]) for row in rows[1:]]


def _prediction(method, left, above, diagonal):
    if method == 4:
        return min((left, above, diagonal), key=lambda near: abs(left + above - diagonal - near))
    return (0, left, above, (left + above) // 2)[method]
