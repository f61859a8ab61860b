"""Reads a texture in the format that its first bytes show, and names those that we do not take."""

import os

from toolchain.scene.model import Texture
from toolchain.scene.textures import png, ppm, tga
from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_bytes

_OTHER_FORMATS = {
    b"\xff\xd8\xff": "JPEG",
    b"BM": "BMP",
    b"GIF8": "GIF",
    b"II*\0": "TIFF",
    b"MM\0*": "TIFF",
    b"DDS ": "DDS",
    b"RIFF": "WebP",
    b"v/1\x01": "OpenEXR",
    b"#?": "Radiance HDR",
    b"8BPS": "Photoshop",
}


def read_texture(path: str) -> Texture:
    data = read_bytes(path)
    suffix = os.path.splitext(path)[1].lower()
    other = next((name for signature, name in _OTHER_FORMATS.items() if data.startswith(signature)), None)
    try:
        if data.startswith(png.SIGNATURE):
            return png.decode(data)
        if data.startswith(ppm.SIGNATURES):
            return ppm.decode(data)
        if suffix == ".tga" and not other:  # which has no signature
            return tga.decode(data)
        if suffix in (".png", ".ppm", ".pgm") and not other:
            raise ValueError(f"it does not start as a {suffix[1:].upper()} file does")
    except ValueError as error:
        raise ToolError(f"cannot read the texture {path}: {error}") from None
    raise ToolError(
        f"{path}: {other or suffix or 'such'} textures are not supported; convert it to PNG, TGA or PPM"
    )
