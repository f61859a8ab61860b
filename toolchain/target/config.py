"""simtrax's configuration file: the units, the caches and the size of main memory."""

from collections.abc import Mapping

from attrs import evolve, frozen

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text
from toolchain.support.integers import exact_log2
from toolchain.support.source import Position
from toolchain.target.units import MAX_COUNT, MAX_LATENCY, USUAL_UNITS, Unit

MAX_LINE_SHIFT = 10
MAX_MEMORY_WORDS = 2**31 - 1

_PLAIN_LINES = ("FPADD", "FPMIN", "FPCMP", "INTADD", "FPMUL", "INTMUL", "CONV", "BLT", "BITWISE", "DEBUG")
# The units that each line describes.
_UNIT_LINES: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in _PLAIN_LINES},
    **dict.fromkeys(("FPINV", "FPINVSQRT"), ("FPINV", "FPSQRT")),
    **dict.fromkeys(("SPHERE", "TRITEST", "BOXTEST", "STREAM"), ()),  # no instruction of ours uses these
}


@frozen
class CacheConfig:
    latency: int
    words: int
    banks: int
    line_shift: int = 4


@frozen
class Config:
    """By default, simtrax's usual configuration."""

    units: Mapping[str, Unit] = USUAL_UNITS
    l1: CacheConfig = CacheConfig(USUAL_UNITS["L1"].latency, 8192, USUAL_UNITS["L1"].count)
    l2: CacheConfig = CacheConfig(3, 131072, 8)
    memory_latency: int = 100
    memory_words: int = 2**29


def read_config(path: str) -> Config:
    return parse_config(read_text(path), path)


def parse_config(text: str, path: str) -> Config:
    """What the text leaves out keeps its usual value."""
    config = Config()
    for number, line in enumerate(text.split("\n"), 1):
        if fields := line.partition("#")[0].split():
            try:
                config = _with_line(config, fields[0], fields[1:])
            except ValueError as error:
                raise ToolError(str(error), Position(path, number)) from None
    return config


def _with_line(config: Config, name: str, fields: list[str]) -> Config:
    if name in _UNIT_LINES:
        latency, count = _numbers(name, [*fields, "1"] if len(fields) == 1 else fields, "latency", "count")
        return _with_units(config, _UNIT_LINES[name], latency, count)
    if name == "MEMORY":
        latency, words = _numbers(name, fields, "latency", "words")
        if words > MAX_MEMORY_WORDS:
            raise ValueError(f"main memory is past the limit of {MAX_MEMORY_WORDS} words")
        return evolve(config, memory_latency=latency, memory_words=words)
    if name == "L1":
        cache = _cache(name, fields)
        return _with_units(evolve(config, l1=cache), (name,), cache.latency, cache.banks)
    if name == "L2":
        return evolve(config, l2=_cache(name, fields))
    raise ValueError(f"unknown unit {name[:40]!r}; is this a simtrax configuration file?")


def _with_units(config: Config, names: tuple[str, ...], latency: int, count: int) -> Config:
    if count > MAX_COUNT:
        raise ValueError(f"the count is past the limit of {MAX_COUNT}")
    return evolve(config, units={**config.units, **{name: Unit(name, latency, count) for name in names}})


def _cache(name: str, fields: list[str]) -> CacheConfig:
    cache = CacheConfig(*_numbers(name, fields, "latency", "words", "banks", "log2(line)"))
    if cache.line_shift > MAX_LINE_SHIFT:
        raise ValueError(f"a cache line is past the limit of {2**MAX_LINE_SHIFT} words")
    if exact_log2(cache.words >> cache.line_shift) is None:
        raise ValueError(f"the number of lines in {name} must be a power of two")
    return cache


def _numbers(name: str, fields: list[str], *columns: str) -> list[int]:
    """The leading fields, of which the first is a latency. Later ones are area and energy."""
    wanted = fields[: len(columns)]
    if len(wanted) < len(columns) or not all(field.isdecimal() and len(field) < 20 for field in wanted):
        raise ValueError(f"expected '{name} {' '.join(columns)}', in whole numbers")
    if int(wanted[0]) > MAX_LATENCY:
        raise ValueError(f"the latency is past the limit of {MAX_LATENCY} cycles")
    return [int(field) for field in wanted]
