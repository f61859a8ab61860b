"""What a machine file adds to an instruction set, as data that needs neither the file nor a compiler."""

import json
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from functools import cache

from attrs import asdict, evolve, frozen

from toolchain.support.diagnostics import ToolError
from toolchain.target.config import Config, parse_config
from toolchain.target.instruction import Instruction
from toolchain.target.intrinsics import Intrinsic
from toolchain.target.units import Unit

MAX_SOURCES = 16
MAX_RESULTS = 4
MAX_INSTRUCTIONS = 256  # and units
MAX_BODY_INSTRUCTIONS = 1 << 16
MAX_TABLE_BYTES = 1 << 20
MAX_EXPRESSION_NODES = 128
STACK_BYTES = 1 << 16  # of the private store that a body runs in, above its tables
PADDING = "-"

_FIRST_OPCODE = 1 << 31


@frozen
class UnitFigures:
    """A new unit, or new figures for an old one, which keeps those that are None."""

    name: str
    latency: int | None = None
    count: int | None = None
    area: float | None = None
    energy: float | None = None


@frozen
class Body:
    """A function in stock instructions, with registers and a store of its own. It runs from 0 to a `HALT`."""

    code: tuple[tuple[int, int, int, int], ...]
    tables: str  # the first bytes of the store, in hexadecimal
    arguments: tuple[int, ...]  # the register of each
    results: tuple[int, ...]


@frozen
class Node:
    """One step of an expression: an IR operation on earlier nodes, an "argument" or a "constant"."""

    op: str
    type: str
    operands: tuple[int, ...]  # their indices; or the argument's number, or the constant's bits


@frozen
class SourceLine:
    """Where the body's instructions from `address` on were written."""

    address: int
    file: str
    line: int
    column: int


@frozen(cache_hash=True)
class CustomInstruction:
    name: str
    unit: str
    function: str
    words: str  # a letter for each word that a call passes: "r", or PADDING
    may_trap: bool  # or never end
    body: Body
    expression: tuple[Node, ...]  # of a straight-line function with one result, which is the last node
    source: str  # the name of the file that defines the function, without its folder
    lines: tuple[SourceLine, ...]

    @property
    def row(self) -> Instruction:
        """Machines that agree about an instruction share its row."""
        operands = "d" * len(self.body.results) + "r" * len(self.body.arguments)
        return _row(self.name, operands, self.function, self.unit, self.may_trap)

    @property
    def intrinsic(self) -> Intrinsic:
        results, params = "i" * len(self.body.results), "i" * len(self.body.arguments)
        return Intrinsic(self.name, results, params, self.name, "pure", self.may_trap)

    def agrees_with(self, other: "CustomInstruction") -> bool:
        """Where its source was does not matter."""
        return evolve(self, source=other.source, lines=other.lines) == other


@cache
def _row(name: str, operands: str, function: str, unit: str, may_trap: bool) -> Instruction:
    """The opcode depends on the name alone, so that code for different machine files can be linked."""
    row = Instruction(
        _FIRST_OPCODE | zlib.crc32(name.encode()), name, operands, "", (unit,), may_trap=may_trap
    )
    names, count = row.operand_names, len(row.results)
    return evolve(row, meaning=f"{', '.join(names[:count])} = {function}({', '.join(names[count:])})")


@frozen(cache_hash=True)
class Extension:
    name: str
    units: tuple[UnitFigures, ...]
    instructions: tuple[CustomInstruction, ...]
    config: str  # the lines of the simtrax configuration that it runs on by default, if it has one

    def instruction(self, name: str) -> CustomInstruction | None:
        return next((each for each in self.instructions if each.name == name), None)

    def default_config(self) -> Config | None:
        return (
            parse_config(self.config, self.name, [unit.name for unit in self.units]) if self.config else None
        )

    def require_kept_by(self, other: "Extension | None") -> None:
        """Code that may have these instructions can move only to a machine that has them too."""
        for each in self.instructions:
            if not (other and (kept := other.instruction(each.name)) and kept.agrees_with(each)):
                raise ToolError(
                    f"the input is for the machine '{self.name}', and -march disagrees with that about the "
                    f"instruction '{each.name}'"
                )

    def rows_after(self, base: tuple[Instruction, ...]) -> tuple[Instruction, ...]:
        own = [each.row for each in self.instructions]
        owners: dict[str | int, Instruction] = {key: row for row in base for key in (row.name, row.opcode)}
        for row in own:
            for key in (row.name, row.opcode):
                if other := owners.get(key):
                    raise ToolError(f"in the machine '{self.name}', '{row.name}' clashes with '{other.name}'")
                owners[key] = row
        return (*base, *own)

    def units_over(self, base: Mapping[str, Unit]) -> dict[str, Unit]:
        units = dict(base)
        for figures in self.units:
            given = {key: value for key, value in asdict(figures).items() if value is not None}
            units[figures.name] = evolve(units.get(figures.name, Unit(figures.name, 1, 1)), **given)
        return units

    def text(self) -> str:
        """One word, which `extension_reader` reads back: JSON, in base 64."""
        return urlsafe_b64encode(json.dumps(asdict(self), separators=(",", ":")).encode()).decode()
