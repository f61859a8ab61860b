"""simtrax's configuration file: the units, the caches and the size of main memory."""

from collections.abc import Mapping

from attrs import evolve, field, frozen

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text
from toolchain.support.source import Position
from toolchain.target.units import MAX_COUNT, MAX_LATENCY, USUAL_UNITS, Unit

MAX_LINE_SHIFT = 10
MAX_PRICE = 1_000_000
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
    # simtrax has flags for these.
    is_off: bool = False
    copies_reads: bool = False  # loads of one word in one cycle share its bank


@frozen
class Price:
    """Of one unit or cache."""

    area: float  # mm²
    energy: float  # nJ an operation


@frozen
class Config:
    """By default, simtrax's usual configuration."""

    units: Mapping[str, Unit] = USUAL_UNITS
    l1: CacheConfig = CacheConfig(USUAL_UNITS["L1"].latency, 8192, USUAL_UNITS["L1"].count)
    l2: CacheConfig = CacheConfig(3, 131072, 8)
    memory_latency: int = 100
    memory_words: int = 2**29
    memory_bandwidth: int = 256  # bytes a cycle, for all L2s together
    prices: Mapping[str, Price] = field(factory=dict)  # by unit or cache, where its line gives one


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
        config = _with_price(config, _UNIT_LINES[name], fields[2:])
        return _with_units(config, _UNIT_LINES[name], latency, count)
    if name == "MEMORY":
        usual = str(Config().memory_bandwidth)
        latency, words, bandwidth = _numbers(name, [*fields, usual], "latency", "words", "[bytes a cycle]")
        if words > MAX_MEMORY_WORDS:
            raise ValueError(f"main memory is past the limit of {MAX_MEMORY_WORDS} words")
        return evolve(config, memory_latency=latency, memory_words=words, memory_bandwidth=bandwidth)
    if name in ("L1", "L2"):
        config = _with_price(config, (name,), fields[4:])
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


def _with_price(config: Config, names: tuple[str, ...], fields: list[str]) -> Config:
    """As on simtrax, an area counts only with an energy, and what is not a number ends the line."""
    try:
        area, energy = map(float, fields[:2])
    except ValueError:
        return config
    if not (0 <= area <= MAX_PRICE and 0 <= energy <= MAX_PRICE):
        raise ValueError(f"an area or an energy must be from 0 to {MAX_PRICE}")
    return evolve(config, prices={**config.prices, **dict.fromkeys(names, Price(area, energy))})


def _cache(name: str, fields: list[str]) -> CacheConfig:
    latency, words, banks, line_shift = _numbers(name, fields, "latency", "words", "banks", "log2(line)")
    cache = CacheConfig(latency, words, banks, line_shift)
    if cache.line_shift > MAX_LINE_SHIFT:
        raise ValueError(f"a cache line is past the limit of {2**MAX_LINE_SHIFT} words")
    if not cache.words >> cache.line_shift:
        raise ValueError(f"{name} must have room for a line")
    if not 1 <= cache.banks <= MAX_COUNT:
        raise ValueError(f"{name} must have from 1 to {MAX_COUNT} banks")
    return cache


def _numbers(name: str, fields: list[str], *columns: str) -> list[int]:
    """The leading fields, of which the first is a latency."""
    wanted = fields[: len(columns)]
    if len(wanted) < len(columns) or not all(field.isdecimal() and len(field) < 20 for field in wanted):
        raise ValueError(f"expected '{name} {' '.join(columns)}', in whole numbers")
    if int(wanted[0]) > MAX_LATENCY:
        raise ValueError(f"the latency is past the limit of {MAX_LATENCY} cycles")
    return [int(field) for field in wanted]
