"""Reads a machine file, the TOML that `-march` names. The driver then compiles its functions."""

import re
from collections.abc import Iterator
from typing import Any

from attrs import frozen

from toolchain.support.spelling import did_you_mean
from toolchain.support.toml import Table, read_toml
from toolchain.target.extension import MAX_INSTRUCTIONS, UnitFigures
from toolchain.target.extension_reader import FIGURES, NAME
from toolchain.target.features import ARCHITECTURES
from toolchain.target.units import USUAL_UNITS


@frozen
class Entry:
    """An instruction, before its function is compiled."""

    name: str
    function: str
    unit: str


@frozen
class MachineFile:
    path: str
    base: str
    config: str | None  # these two are paths from the working folder
    source: str | None
    units: tuple[UnitFigures, ...]
    instructions: tuple[Entry, ...]


def read_machine_file(path: str) -> MachineFile:
    top = read_toml(path)
    top.allow(("base", "config", "source", "units", "instructions"))
    base = top.get("base", str) or ARCHITECTURES[0]
    if base not in ARCHITECTURES:
        top.fail(f"unknown base '{base[:64]}'; the machines are {', '.join(ARCHITECTURES)}")
    units = tuple(_unit(name, table) for name, table in _tables(top, "units"))
    unit_names = [*USUAL_UNITS, *(unit.name for unit in units)]
    entries: dict[str, Entry] = {}  # by function
    for name, table in _tables(top, "instructions"):
        entry = _entry(name, table, unit_names)
        if entries.setdefault(entry.function, entry) is not entry:
            table.fail(f"'{entry.function}' is already the instruction {entries[entry.function].name}")
    source = top.file("source")
    if entries and not source:
        top.fail("'source' is missing: it names the C file that defines the instructions' functions")
    return MachineFile(path, base, top.file("config"), source, units, tuple(entries.values()))


def _tables(top: Table, key: str) -> Iterator[tuple[str, Table]]:
    outer = Table(top.path, key, top.get(key, dict) or {})
    if len(outer.values) > MAX_INSTRUCTIONS:
        top.fail(f"the {key} are past the limit of {MAX_INSTRUCTIONS}")
    for name in outer.values:
        if not re.fullmatch(NAME, name):
            outer.fail(f"'{name[:64]}' is no name: use up to 64 letters, digits and '_', as in C")
        yield name, Table(top.path, f"{key}.{name}", outer.get(name, dict))


def _unit(name: str, table: Table) -> UnitFigures:
    table.allow(FIGURES)
    if name == "L1":
        table.fail("a cache takes its figures from the 'config' file")
    figures: dict[str, Any] = {}
    for key, (least, most) in FIGURES.items():
        if (value := table.get(key, type(least))) is not None:
            if not least <= value <= most:
                table.fail(f"'{key}' must be from {least:.0f} to {most:.0f}")
            figures[key] = type(least)(value)
    if name not in USUAL_UNITS and "latency" not in figures:
        table.fail(f"a new unit needs a 'latency'{did_you_mean(name, USUAL_UNITS)}")
    return UnitFigures(name, **figures)


def _entry(name: str, table: Table, unit_names: list[str]) -> Entry:
    table.allow(("function", "unit"))
    entry = Entry(name, table.text("function"), table.text("unit"))
    if entry.unit not in unit_names:
        hint = did_you_mean(entry.unit, unit_names) or f"; describe it in [units.{entry.unit[:64]}]"
        table.fail(f"unknown unit '{entry.unit[:64]}'{hint}")
    return entry
