"""A linked program, as the simulator runs it. Every thread starts at instruction 0."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from toolchain.support.source import Position
from toolchain.target.features import Features
from toolchain.target.machine import Machine, machine_for

DEFAULT_LOCAL_SIZE = 16384
MAX_LOCAL_SIZE = 1 << 28
VENEER_SUFFIX = ".stack_check"  # after a function's name, for the code that checks its stack
VARIABLES_SYMBOL = "__set_variables"  # the start-up code that gives variables their first values
CHECKSUMS_SECTION = ".trax.sources"
MARKS_SECTION = ".trax.marks"

# An opcode and three operands, each an unsigned word. A register is its raw index; an unused operand is 0.
Encoded = tuple[int, int, int, int]


class ImageSymbol(NamedTuple):
    """In code, the address and the size count instructions; elsewhere they count bytes."""

    name: str
    address: int
    size: int
    section: str  # ".text", ".rodata", ".data" or ".bss", or empty for a plain number
    binding: str  # "local", "global" or "weak"

    @property
    def type(self) -> str:
        return "none" if not self.size else "function" if self.section == ".text" else "object"

    def order(self) -> tuple[str, int, bool, str]:
        """By section and address. Of two names for one place, the exported one comes first."""
        return self.section, self.address, self.binding == "local", self.name


def symbol_in(symbols: Sequence[ImageSymbol], address: int) -> ImageSymbol | None:
    """The one that covers an address, of symbols in their `order`. Of two names for it, the first."""
    start = attrgetter("address")
    if not (after := bisect_right(symbols, address, key=start)):
        return None
    symbol = symbols[bisect_left(symbols, symbols[after - 1].address, key=start)]
    return symbol if address < symbol.address + symbol.size else None


class Line(NamedTuple):
    """The source of the instructions from `address` up to the next row's."""

    address: int
    position: Position | None


def position_in(lines: Sequence[Line], address: int) -> Position | None:
    row = bisect_right(lines, address, key=lambda line: line.address)
    return lines[row - 1].position if row else None


class Debugging(NamedTuple):
    """What -g adds to the line table, as it is in the file. Only a debugger reads it."""

    files: Sequence[str]  # the line table's, which the sections name by number
    sections: Mapping[str, bytes]


class Image(NamedTuple):
    code: Sequence[Encoded]
    data: bytes = b""  # in the local store from address 0 at the start; simtrax 2014 forbids stores into it
    local_size: int = DEFAULT_LOCAL_SIZE
    features: Features = Features()
    symbols: Sequence[ImageSymbol] = ()  # each section's are in the order of their addresses
    lines: Sequence[Line] = ()  # in the order of their addresses
    stack_limit: int = 0  # the end of all static data: a stack that grows below it has overflowed
    variables: bytes = b""  # what the start-up code stores right after `data`; no loader needs it
    debugging: Debugging | None = None

    @property
    def machine(self) -> Machine:
        return machine_for(self.features)

    @property
    def zeros(self) -> int:
        """The bytes that the start-up code clears, after `variables`."""
        return max(self.stack_limit - len(self.data) - len(self.variables), 0)

    def functions(self) -> list[ImageSymbol]:
        return [symbol for symbol in self.symbols if symbol.section == ".text" and symbol.size]

    def position_at(self, address: int) -> Position | None:
        return position_in(self.lines, address)
