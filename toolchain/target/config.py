"""simtrax's configuration file: the units, the caches and the size of main memory."""

from collections.abc import Collection, Mapping
from typing import Any

from attrs import asdict, evolve, field, frozen

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import read_text
from toolchain.support.source import Position
from toolchain.support.spelling import did_you_mean
from toolchain.target.units import MAX_COUNT, MAX_LATENCY, USUAL_UNITS, Unit

MAX_LINE_SHIFT = 10
MAX_PRICE = 1_000_000
MAX_MEMORY_WORDS = 2**31 - 1

_PLAIN_LINES = ("FPADD", "FPMIN", "FPCMP", "INTADD", "FPMUL", "INTMUL", "CONV", "BLT", "BITWISE", "DEBUG")
# The units that each line describes.
_UNIT_LINES: dict[str, tuple[str, ...]] = {
    **{name: (name,) for name in _PLAIN_LINES},
    **dict.fromkeys(("FPINV", "FPINVSQRT"), ("FPINV", "FPSQRT")),
}
_UNMODELLED = ("SPHERE", "TRITEST", "BOXTEST", "STREAM")
_UNKNOWN_UNIT = "; is this a simtrax configuration file, and for this machine?"

# The names of each line's figures; a unit's with their limits.
_UNIT_COLUMNS = {"latency": MAX_LATENCY, "count": MAX_COUNT, "area": MAX_PRICE, "energy": MAX_PRICE}
_COLUMNS = {
    **dict.fromkeys(("L1", "L2"), ("latency", "words", "banks", "line", "area", "energy")),
    "MEMORY": ("latency", "words", "bandwidth"),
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


# Those that are built into simtrax, by unit.
USUAL_PRICES = {
    "FPADD": Price(0.003, 0.0074),
    "FPMUL": Price(0.0165, 0.0142),
    "INTMUL": Price(0.0117, 0.0177),
    "CONV": Price(0.001814, 0.001),
    **dict.fromkeys(("FPINV", "FPSQRT"), Price(0.112, 0.1563)),
    **dict.fromkeys(("FPMIN", "FPCMP"), Price(0.000722, 0.000536)),
    **dict.fromkeys(("INTADD", "BLT", "BITWISE"), Price(0.00066, 0.000572)),
}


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
    # By unit, the figures that count before even a machine file's.
    overrides: Mapping[str, Mapping[str, Any]] = field(factory=dict)
    unmodelled: tuple[str, ...] = ()  # the lines for units that no instruction of ours uses

    def words_a_cycle(self, l2s: int) -> int:
        """Each L2's share of main memory's bandwidth."""
        return self.memory_bandwidth // l2s // 4


def read_config(path: str, units: Collection[str] = ()) -> Config:
    return parse_config(read_text(path), path, units)


def parse_config(text: str, path: str, units: Collection[str] = ()) -> Config:
    """What the text leaves out keeps its usual value. It may also name `units`, from a machine file."""
    config = Config()
    described: set[str] = set()
    for number, line in enumerate(text.split("\n"), 1):
        if fields := line.partition("#")[0].split():
            try:
                is_new_unit = fields[0] in units and fields[0] not in USUAL_UNITS
                changed = (_with_new_unit if is_new_unit else _with_line)(config, fields[0], fields[1:])
                names = _UNIT_LINES.get(fields[0], ())
                config = _with_both(config, changed, names) if described.intersection(names) else changed
                described.update(names)
            except ValueError as error:
                raise ToolError(str(error), Position(path, number)) from None
    return config


def with_figure(config: Config, key: str, value: float, units: Collection[str] = ()) -> Config:
    """Change one figure, such as `FPMUL.count` or `L1.words`. `units` are those of a machine file."""
    name, _, column = key.partition(".")
    names = [*_COLUMNS, *_UNIT_LINES, *units]
    if name not in names:
        raise ToolError(f"'{key[:80]}' is no figure of the configuration{did_you_mean(name, names)}")
    columns = _COLUMNS.get(name, _UNIT_COLUMNS)
    if column not in columns:
        raise ToolError(f"'{key[:80]}' is no figure of the configuration: {name} has {', '.join(columns)}")
    try:
        if name in _COLUMNS:
            return _with_line(config, name, _changed_line(config, name, column, value))
        _check_figure(column, value)
    except ValueError as error:
        raise ToolError(f"{key} cannot be {str(value)[:40]}: {error}") from None
    described = _UNIT_LINES.get(name, (name,))
    for unit in described[:1] if column == "area" else described:  # a divider's area covers its square root
        config = _overridden(config, unit, {column: value})
    return config


def _changed_line(config: Config, name: str, column: str, value: float) -> list[str]:
    figures: list[float | str]
    if name == "MEMORY":
        figures = [config.memory_latency, config.memory_words, config.memory_bandwidth]
    else:
        cache = config.l1 if name == "L1" else config.l2
        figures = [cache.latency, cache.words, cache.banks, cache.line_shift]
        if column in ("area", "energy"):
            _check_figure(column, value)
            price = config.prices.get(name, Price(0, 0))
            figures += [price.area, price.energy]
    figures[_COLUMNS[name].index(column)] = value
    return [str(figure) for figure in figures]


def _check_figure(column: str, value: object) -> None:
    kinds = (int, float) if column in ("area", "energy") else (int,)
    limit = _UNIT_COLUMNS[column]
    if not isinstance(value, kinds) or isinstance(value, bool) or not 0 <= value <= limit:
        raise ValueError(f"expected a {'number' if float in kinds else 'whole number'} from 0 to {limit}")


def _overridden(config: Config, name: str, figures: Mapping[str, float]) -> Config:
    return evolve(config, overrides={**config.overrides, name: {**config.overrides.get(name, {}), **figures}})


def _with_new_unit(config: Config, name: str, fields: list[str]) -> Config:
    latency, count = _numbers(name, [*fields, "1"], "latency", "count")
    _check_figure("count", count)
    price = _with_price(Config(), (name,), fields[2:]).prices.get(name)
    return _overridden(config, name, {"latency": latency, "count": count, **(asdict(price) if price else {})})


def _with_both(first: Config, second: Config, names: tuple[str, ...]) -> Config:
    """simtrax builds the units of every line, even if an earlier one has the same name."""
    name = names[0]
    old, new = first.units[name], second.units[name]
    if old.latency != new.latency or first.prices != second.prices:
        raise ValueError(
            f"an earlier line gives {name} other figures, and two kinds of one unit are not modelled"
        )
    return _with_units(second, names, new.latency, old.count + new.count)


def _with_line(config: Config, name: str, fields: list[str]) -> Config:
    if name in _UNMODELLED:
        return evolve(config, unmodelled=(*config.unmodelled, name))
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
    advice = did_you_mean(name, [*_UNIT_LINES, *_COLUMNS]) or _UNKNOWN_UNIT
    raise ValueError(f"unknown unit {name[:40]!r}{advice}")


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
