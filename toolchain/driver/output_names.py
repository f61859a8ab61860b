"""What the driver calls each file that it writes, by gcc's rules."""

import os

from toolchain.driver.request import Request
from toolchain.driver.sources import Source
from toolchain.support.files import STANDARD_STREAM

_ENDINGS = {"ir": ".tir", "assembly": ".s", "object": ".o"}


def output_path(request: Request, source: Source) -> str:
    if request.output is not None:
        return request.output
    return source.stem + _ENDINGS[request.stop] if request.stop in _ENDINGS else STANDARD_STREAM


def side_path(request: Request, source: Source, ending: str) -> str:
    """A file that goes with the output, such as the .d file."""
    output = request.output
    if output in (None, STANDARD_STREAM, os.devnull):
        return source.stem + ending
    if request.stop == "image" and ending != ".d":
        return f"{output}-{source.stem}{ending}"
    return os.path.splitext(output)[0] + ending


def rule_target(request: Request, source: Source) -> str:
    if request.output is None or request.stop == "preprocess":
        return f"{source.stem}.o"
    return request.output
