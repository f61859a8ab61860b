"""simtrax's configuration file: the latencies of the units, the caches and the size of main memory."""

from collections.abc import Mapping
from typing import NamedTuple

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text
from toolchain.support.integers import exact_log2
from toolchain.support.source import Position
from toolchain.target.instructions import LATENCIES

MAX_LATENCY = 100_000
MAX_LINE_SHIFT = 10
MAX_MEMORY_WORDS = 2**31 - 1

_USUAL_LATENCIES = {str(unit): cycles for unit, cycles in LATENCIES.items()}
_UNITS = ("FPADD", "FPMIN", "FPCMP", "INTADD", "FPMUL", "INTMUL", "FPINV", "CONV", "BLT", "BITWISE", "DEBUG")
_UNITS_WITHOUT_INSTRUCTIONS = ("SPHERE", "TRITEST", "BOXTEST")


class CacheConfig(NamedTuple):
    latency: int
    words: int
    line_shift: int = 4


class Config(NamedTuple):
    """By default, simtrax's usual configuration."""

    latencies: Mapping[str, int] = _USUAL_LATENCIES
    l1: CacheConfig = CacheConfig(1, 8192)
    l2: CacheConfig = CacheConfig(3, 131072)
    memory_latency: int = 100
    memory_words: int = 2**29


def read_config(path: str) -> Config:
    """What the file leaves out keeps its usual value."""
    config = Config()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if fields := line.partition("#")[0].split():
            try:
                config = _with_line(config, fields[0], fields[1:])
            except ValueError as error:
                raise ToolError(str(error), Position(path, number)) from None
    return config


def _with_line(config: Config, unit: str, fields: list[str]) -> Config:
    if unit in _UNITS or unit in _UNITS_WITHOUT_INSTRUCTIONS:
        latency, _ = _numbers(unit, fields, "latency", "count")
        return config._replace(latencies={**config.latencies, unit: latency})
    if unit == "MEMORY":
        latency, words = _numbers(unit, fields, "latency", "words")
        if words > MAX_MEMORY_WORDS:
            raise ValueError(f"main memory is past the limit of {MAX_MEMORY_WORDS} words")
        return config._replace(memory_latency=latency, memory_words=words)
    if unit in ("L1", "L2"):
        latency, words, _, line_shift = _numbers(unit, fields, "latency", "words", "banks", "log2(line)")
        if line_shift > MAX_LINE_SHIFT:
            raise ValueError(f"a cache line is past the limit of {2**MAX_LINE_SHIFT} words")
        if exact_log2(words >> line_shift) is None:
            raise ValueError(f"the number of lines in {unit} must be a power of two")
        cache = CacheConfig(latency, words, line_shift)
        return config._replace(l1=cache) if unit == "L1" else config._replace(l2=cache)
    raise ValueError(f"unknown unit {unit[:40]!r}; is this a simtrax configuration file?")


def _numbers(unit: str, fields: list[str], *names: str) -> list[int]:
    """The leading fields, of which the first is a latency. Later ones are area and energy."""
    wanted = fields[: len(names)]
    if len(wanted) < len(names) or not all(field.isdecimal() and len(field) < 20 for field in wanted):
        raise ValueError(f"expected '{unit} {' '.join(names)}', in whole numbers")
    if int(wanted[0]) > MAX_LATENCY:
        raise ValueError(f"the latency is past the limit of {MAX_LATENCY} cycles")
    return [int(field) for field in wanted]
