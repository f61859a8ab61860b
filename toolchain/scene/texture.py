"""Reads a texture through Pillow, with simtrax's channels: grey, RGB, or alpha and RGB."""

import io
import os
import struct
import warnings

from PIL import Image, ImageMath, UnidentifiedImageError

from toolchain.scene.model import Texture
from toolchain.scene.text import quoted
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_bytes

MAX_TEXELS = 1 << 24

_PAST_THE_LIMIT = f"it is past the limit of {MAX_TEXELS} texels"
_PROGRAM_FORMATS = ("EPS",)  # Pillow would have Ghostscript run the file
_DAMAGE = (OSError, EOFError, ValueError, SyntaxError, LookupError, TypeError, RuntimeError, struct.error)
_TGA_RUNS = 8
_SIXTEEN_BIT_GREY = ("I", "I;16", "I;16B", "I;16L")


def read_texture(path: str) -> Texture | None:
    """None if the file is not in a format that Pillow reads."""
    data = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            image = _open(data)
            return None if image.format in _PROGRAM_FORMATS else _texture(image)
    except UnidentifiedImageError:
        kind = Image.registered_extensions().get(os.path.splitext(path)[1].lower())
        if kind not in Image.OPEN:
            return None
        reason = f"it does not start as a {kind} file does"
    except Image.DecompressionBombError:
        reason = _PAST_THE_LIMIT
    except _DAMAGE as error:
        reason = str(error)
    raise ToolError(f"cannot read the texture {quoted(path)}: {reason}")


def _open(data: bytes) -> Image.Image:
    Image.open(io.BytesIO(data)).verify()  # decoding alone skips the checksums
    image = Image.open(io.BytesIO(data))
    if image.width * image.height > MAX_TEXELS:
        raise ValueError(_PAST_THE_LIMIT)
    if image.info.get("compression") != "tga_rle":
        return image
    # TGA's first version lets a run cross rows, which Pillow refuses. So it expands them as one long row.
    kind, depth, start = data[2], data[16], image.tile[0][2]
    mode = {8: "L", 16: "LA", 24: "RGB", 32: "RGBA"}[depth]
    row = Image.frombytes(mode, (image.width * image.height, 1), data[start:], "tga_rle", mode, 1, depth)
    return _open(data[:2] + bytes([kind - _TGA_RUNS]) + data[3:start] + row.tobytes())


def _texture(image: Image.Image) -> Texture:
    texels = _in_eight_bits(image)
    if texels.has_transparency_data:
        red, green, blue, alpha = texels.convert("RGBA").split()
        texels = Image.merge("RGBA", (alpha, red, green, blue))
    else:
        texels = texels.convert("L" if texels.mode in ("1", "L") else "RGB")
    samples = texels.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
    return Texture(texels.width, texels.height, len(texels.getbands()), samples)


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep samples, and leaves a colour key at the file's depth."""
    stored = str(getattr(image, "tile", ""))  # names the samples' layout, until they are loaded
    key = image.info.get("transparency")
    if image.mode in _SIXTEEN_BIT_GREY:
        return _from_deep_grey(image.convert("I"), key)
    if image.mode == "F":
        return image.point(lambda level: level * 255 + 0.5).convert("L")
    if image.format == "TGA" and "BGRA;15" in stored:
        return image.convert("RGB")  # programs disagree about the sixteenth bit
    if key is not None and "RGB;16" in stored:
        image.info["transparency"] = tuple(level >> 8 for level in key)
    for depth in (2, 4):
        if key is not None and f"L;{depth}" in stored and key < 1 << depth:
            image.info["transparency"] = key * 255 // ((1 << depth) - 1)
    return image


def _from_deep_grey(deep: Image.Image, key: int | None) -> Image.Image:
    grey = deep.point(lambda level: level / 257 + 0.5).convert("L")
    if key is not None:
        alpha = ImageMath.lambda_eval(lambda images: (images["deep"] != key) * 255, deep=deep)
        grey.putalpha(alpha.convert("L"))
    return grey
