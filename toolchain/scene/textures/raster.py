"""What the texture decoders share. They raise ValueError for a file that they cannot read."""

from collections.abc import Sequence

from toolchain.scene.model import Texture

MAX_TEXELS = 1 << 24

TRUNCATED = "the file ends early"


def check_size(width: int, height: int) -> None:
    if not width or not height:
        raise ValueError("the picture is empty")
    if width * height > MAX_TEXELS:
        raise ValueError(f"{width} by {height} is past the limit of {MAX_TEXELS} texels")


def texture(width: int, height: int, samples: bytes, order: Sequence[int], is_top_first: bool) -> Texture:
    """`order` gives, for each of our channels, its place in a texel of `samples`."""
    step = len(samples) // (width * height)
    arranged = bytearray(width * height * len(order))
    for channel, place in enumerate(order):
        arranged[channel :: len(order)] = samples[place::step]
    length = width * len(order)
    rows = [arranged[start : start + length] for start in range(0, len(arranged), length)]
    return Texture(width, height, len(order), b"".join(rows[::-1] if is_top_first else rows))


def through_palette(indices: Sequence[int], palette: Sequence[bytes]) -> bytes:
    if max(indices) >= len(palette):
        raise ValueError("a texel is outside the palette")
    return b"".join([palette[index] for index in indices])


def pieces(data: bytes, size: int) -> list[bytes]:
    return [data[start : start + size] for start in range(0, len(data) - size + 1, size)]
