"""The frame buffer, or each pixel's cost, as a picture."""

import io
import os
from collections import Counter
from collections.abc import Sequence

from PIL import Image, ImageMath

from toolchain.support.diagnostics import ToolError

# From cheap to dear: black, violet, red, orange, pale yellow.
_HEAT_COLOURS = ((0, 0, 4), (87, 16, 110), (188, 55, 84), (249, 142, 9), (252, 255, 164))
_BYTES_AT_A_TIME = 1 << 18  # so that they stay in the host's cache
_FLOAT_ENDINGS = (".exr", ".hdr", ".pfm")
_BOTTOM_ROW_FIRST = -1


def from_frame_buffer(width: int, height: int, frame_buffer: bytes) -> Image.Image:
    values = memoryview(frame_buffer)
    samples = bytearray()
    for start in range(0, len(values), _BYTES_AT_A_TIME):
        samples += _samples(values[start : start + _BYTES_AT_A_TIME])
    return Image.frombytes("RGB", (width, height), samples, "raw", "RGB", 0, _BOTTOM_ROW_FIRST)


def from_costs(width: int, height: int, costs: Sequence[int]) -> tuple[Image.Image, int]:
    """Also returns the cost that has the brightest colour. A few pixels may cost more, such as the first."""
    brightest = _percentile(costs, 99) or max(costs) or 1
    levels = bytes(min(255 * cost // brightest, 255) for cost in costs)
    image = Image.frombytes("P", (width, height), levels, "raw", "P", 0, _BOTTOM_ROW_FIRST)
    image.putpalette(b"".join(_heat_colour(level / 255) for level in range(256)))
    return image.convert("RGB"), brightest


def encode(image: Image.Image, path: str) -> bytes:
    """In the format that the name's ending asks for, or as PNG if it asks for none."""
    ending = os.path.splitext(path)[1].lower()
    if ending in _FLOAT_ENDINGS:
        raise ToolError(f"cannot write {path}: a picture has 8-bit colours; --dump-framebuffer gives floats")
    # Listing the endings loads every plug-in of Pillow's.
    kind = "PNG" if ending == ".png" else Image.registered_extensions().get(ending, "PNG")
    file = io.BytesIO()
    try:
        image.save(file, kind)
    except Exception as error:  # each plug-in has its own
        size = f"{image.width} by {image.height}"
        raise ToolError(f"cannot write {path}: Pillow cannot make a colour {kind} of {size}") from error
    return file.getvalue()


def check_format(width: int, height: int, path: str) -> None:
    """Refuse now what `encode` would refuse later. Formats limit each side, so a strip of each shows it."""
    if not path.lower().endswith(".png"):
        encode(Image.new("RGB", (width, 1)), path)
        encode(Image.new("RGB", (1, height)), path)


def _samples(values: memoryview) -> bytes:
    """As simtrax does it: the low eight bits of `(int)(value * 255)`, in single precision and unclamped."""
    scaled = Image.frombytes("F", (len(values) // 4, 1), bytes(values)).point(lambda value: value * 255.0)
    # Hosts differ on a float that is too large for an int, and simtrax's gives 0.
    whole = ImageMath.lambda_eval(
        lambda names: names["int"](names["x"]) * names["int"](names["x"] < 2147483648.0), x=scaled
    )
    return bytes(whole.tobytes()[::4])


def _percentile(costs: Sequence[int], percent: int) -> int:
    rank = (len(costs) - 1) * percent // 100
    for cost, count in sorted(Counter(costs).items()):
        rank -= count
        if rank < 0:
            return cost
    return 0


def _heat_colour(share: float) -> bytes:
    place = share * (len(_HEAT_COLOURS) - 1)
    stop = min(int(place), len(_HEAT_COLOURS) - 2)
    pairs = zip(_HEAT_COLOURS[stop], _HEAT_COLOURS[stop + 1], strict=True)
    return bytes(round(low + (high - low) * (place - stop)) for low, high in pairs)
