"""What the assembler makes and the linker takes.

In a code section, symbols' values and sizes and lines' addresses count instructions. All else counts bytes.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from toolchain.objects.code import INSTRUCTION_BYTES
from toolchain.objects.image import Line
from toolchain.target.features import Features
from toolchain.target.machine import Machine, machine_for

# "init" and "fini" hold the addresses of constructors and destructors; a "note" never reaches an image.
SectionKind = Literal["code", "rodata", "data", "bss", "init", "fini", "note"]

# What a symbol has in place of a section's index.
UNDEFINED, ABSOLUTE, COMMON = -1, -2, -3


class Relocation(NamedTuple):
    """Adds a symbol's address to the word at `offset`, or subtracts it. The word holds the addend."""

    offset: int
    symbol: int  # its index among the object's symbols
    subtract: bool = False


class Section(NamedTuple):
    name: str
    kind: SectionKind
    data: bytes  # empty in a "bss" section
    size: int
    alignment: int = 1
    relocations: Sequence[Relocation] = ()  # in the order of their offsets
    lines: Sequence[Line] = ()

    @property
    def unit(self) -> int:
        """The bytes between one address and the next."""
        return INSTRUCTION_BYTES if self.kind == "code" else 1

    @property
    def extent(self) -> int:
        """How many addresses it covers."""
        return self.size // self.unit

    def word_at(self, offset: int) -> int:
        return int.from_bytes(self.data[offset : offset + 4], "little")


class Frame(NamedTuple):
    """A function's own use of the stack."""

    size: int
    dynamic: bool = False  # it may take more at run time
    largest_variable: str = ""
    variable_size: int = 0


class Symbol(NamedTuple):
    name: str
    section: int
    value: int = 0  # for a common symbol, its alignment
    size: int = 0
    binding: str = "local"  # or "global" or "weak"
    type: str = "none"  # or "function" or "object", or "section" for the nameless start of a section
    frame: Frame | None = None

    @property
    def is_exported(self) -> bool:
        return self.binding != "local" and self.section != UNDEFINED


class ObjectFile(NamedTuple):
    sections: Sequence[Section]
    symbols: Sequence[Symbol]  # the local ones first
    features: Features = Features()
    source: str = ""
    whole_program: bool = False  # it runs from its first instruction, and its data starts at address 0

    @property
    def machine(self) -> Machine:
        return machine_for(self.features)

    def section_named(self, name: str) -> Section | None:
        return next((section for section in self.sections if section.name == name), None)
