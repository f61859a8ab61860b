"""Reads a sweep's file: a program, and the values that each key is to take."""

import math
import shlex
from collections.abc import Iterator
from itertools import product
from typing import Any

from attrs import frozen

from toolchain.support.toml import Table, read_toml

MAX_COMBINATIONS = 4096

Value = str | int | float | bool | list[str | int | float]
Combination = dict[str, Value]


@frozen
class Plan:
    """Its paths start at the file's folder."""

    sources: list[str]
    cflags: list[str]
    run: list[str]  # trax-sim's options
    config: str | None
    vary: dict[str, list[Value]]

    def combinations(self) -> list[Combination]:
        """The last key changes fastest."""
        return [dict(zip(self.vary, values, strict=True)) for values in product(*self.vary.values())]


def read_plan(path: str) -> Plan:
    top = read_toml(path)
    top.allow(("sources", "cflags", "run", "config", "vary"))
    sources = top.get("sources", list)
    if not (sources and all(isinstance(source, str) for source in sources)):
        top.fail("'sources' must be a list of the program's files")
    table = Table(path, "vary", top.get("vary", dict) or {})
    vary: dict[str, list[Value]] = {}
    for key, values in _flattened(table.values):
        if key in vary:
            table.fail(f"'{key[:64]}' is given twice")
        if not (isinstance(values, list) and values and all(map(_is_value, values))):
            table.fail(f"'{key[:64]}' must be a list of one or more strings, numbers or truth values")
        vary[key] = values
    if (count := math.prod(map(len, vary.values()))) > MAX_COMBINATIONS:
        table.fail(f"{count} combinations are past the limit of {MAX_COMBINATIONS}")
    for flags in vary.get("cflags", ()):
        _words(table, "cflags", str(flags))
    cflags, run = (_words(top, key, top.get(key, str) or "") for key in ("cflags", "run"))
    return Plan(sources, cflags, run, top.get("config", str), vary)


def spelling(value: Value) -> str:
    if isinstance(value, list):
        return " ".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _flattened(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Without quotes, TOML reads `FPMUL.count` as a table's key."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from ((f"{key}.{inner}", values) for inner, values in value.items())
        else:
            yield key, value


def _is_value(value: object) -> bool:
    parts = value if isinstance(value, list) else [value]
    return all(isinstance(part, str | int | float) for part in parts)


def _words(table: Table, key: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        table.fail(f"'{key}' is not a list of options: {error}")
