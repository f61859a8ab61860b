"""Where the driver stops, and what it calls each file that it writes, by gcc's rules."""

import os
from typing import Literal

from toolchain.cli.gcc.flags import CommandLine
from toolchain.driver.sources import Source
from toolchain.support.files import STANDARD_STREAM

Stop = Literal["-E", "-fsyntax-only", "--emit-ir", "-S", "-c", "link"]
_ENDINGS: dict[Stop, str] = {"-E": "", "-fsyntax-only": "", "--emit-ir": ".tir", "-S": ".s", "-c": ".o"}


def stop_of(line: CommandLine) -> Stop:
    """The earliest stop that is asked for."""
    return "-E" if line.has("-M", "-MM") else next((stop for stop in _ENDINGS if line.has(stop)), "link")


def output_path(line: CommandLine, source: Source) -> str:
    stop, named = stop_of(line), line.last("-o")
    if named is not None:
        return named
    if stop == "link":
        return "a.out"
    return _stem(source) + _ENDINGS[stop] if _ENDINGS[stop] else STANDARD_STREAM


def side_path(line: CommandLine, source: Source, ending: str) -> str:
    """A file that goes with the output, such as the .d file."""
    named = line.last("-o")
    if named in (None, STANDARD_STREAM, os.devnull):
        return _stem(source) + ending
    if stop_of(line) == "link" and ending != ".d":
        return f"{named}-{_stem(source)}{ending}"
    return os.path.splitext(named)[0] + ending


def rule_targets(line: CommandLine, source: Source) -> list[str]:
    from toolchain.driver.dependencies import quote

    chosen = [value if flag == "-MT" else quote(value) for flag, value in line.matching("-MT", "-MQ")]
    named = None if stop_of(line) == "-E" else line.last("-o")
    return chosen or [quote(named or f"{_stem(source)}.o")]


def _stem(source: Source) -> str:
    return os.path.splitext(os.path.basename(source.path))[0]
