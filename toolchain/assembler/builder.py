"""The object that a file's statements build up: where the next byte goes, and what waits to be filled in."""

import re
from typing import NamedTuple

from toolchain.assembler.dialect import Dialect
from toolchain.assembler.expressions import Expression, fitted, integer_of, parse_expression
from toolchain.assembler.sections import OpenSection
from toolchain.assembler.symbols import Place, Symbols
from toolchain.assembler.syntax import AssemblyError, Tokens
from toolchain.objects.code import encode, pack_code
from toolchain.objects.image import Line
from toolchain.objects.object_file import SectionKind
from toolchain.support import floats
from toolchain.support.source import Position
from toolchain.target.machine import Machine

MAX_DATA_BYTES = 1 << 28
MAX_SECTION_BYTES = (1 << 32) - 1


class Fixup(NamedTuple):
    """Bytes whose value is known only at the end of the file, or to the linker."""

    section: OpenSection
    offset: int
    size: int
    expression: Expression
    line: int


class Builder:
    def __init__(self, dialect: Dialect, machine: Machine) -> None:
        self.dialect = dialect
        self.machine = machine
        self.operand_lists: set[bytes] = set()
        self.source = ""
        self.whole_program = False
        self.line = 0  # the number of the line being read
        self.symbols = Symbols()
        self.sections: dict[str, OpenSection] = {}
        self.section = self.previous_section = self.section_named(".text", "code")
        self.fixups: list[Fixup] = []
        self.files: dict[int, str] = {}
        self.function = ""  # the name in the last `.ent`
        self.fresh_labels: list[str] = []  # those defined since the last instruction or datum
        self.wanted_alignment = 1  # for the next datum among code
        self._data_bytes = 0

    def section_named(self, name: str, kind: SectionKind) -> OpenSection:
        if name not in self.sections:
            self.sections[name] = OpenSection(name, kind)
        return self.sections[name]

    def switch_to(self, section: OpenSection) -> None:
        self.section, self.previous_section = section, self.section
        self.fresh_labels.clear()

    def define_label(self, name: str) -> None:
        self.symbols.require_new(name)
        self.symbols.labels[name] = Place(self.section, self.section.address)
        self.fresh_labels.append(name)
        if self.function and not self.symbols.is_defined(self.function):
            # The old library has `.ent` and `.globl` with one name, and then a label with another.
            self.symbols.labels[self.function] = self.symbols.labels[name]
            self.symbols.bindings[name] = self.symbols.bindings.get(self.function, "local")

    def set_position(self, position: Position | None) -> None:
        """Gives the source of the instructions that follow."""
        lines, address = self.section.lines, self.section.address
        if lines and lines[-1].address == address:
            lines.pop()
        if self.section.kind == "code" and position != (lines[-1].position if lines else None):
            lines.append(Line(address, position))

    def data_section(self, is_string: bool = False) -> OpenSection:
        """Code is a memory of its own, so data among it goes to the constants, with its labels."""
        section = self.section
        if section.kind == "code":
            as_2014 = self.dialect.declares_registers and not self.dialect.is_2016
            section = self.section_named(".rodata.strings" if as_2014 and is_string else ".rodata", "rodata")
            self.align(section, self.wanted_alignment)
            self.wanted_alignment = 1
            # simtrax leaves all but the last of the labels on the code.
            for name in self.fresh_labels[-1:] if self.dialect.declares_registers else self.fresh_labels:
                self.symbols.labels[name] = Place(section, section.address)
        self.fresh_labels.clear()
        return section

    def align(self, section: OpenSection, alignment: int, fill: bytes = b"\0") -> None:
        section.alignment = max(section.alignment, alignment)
        filler = pack_code([encode(self.machine.roles.nop)]) if section.kind == "code" else fill
        self.add_data(section, filler, -section.address % alignment)

    def align_code(self, alignment: int) -> None:
        """Old text aligns only its data so, and may name its code addresses by number."""
        self.wanted_alignment = alignment
        if not self.dialect.is_lenient:
            self.align(self.section, alignment)

    def add_data(self, section: OpenSection, data: bytes, count: int = 1) -> None:
        size = len(data) * count
        if section.kind == "bss":
            if any(data):
                raise AssemblyError(f"section '{section.name}' can hold only zeros")
            if section.size + size > MAX_SECTION_BYTES:
                raise AssemblyError(
                    f"section '{section.name}' is past the limit of {MAX_SECTION_BYTES} bytes"
                )
            section.zeros += size
        elif self._data_bytes + size > MAX_DATA_BYTES:
            raise AssemblyError(f"the file's data is past the limit of {MAX_DATA_BYTES} bytes")
        else:
            self._data_bytes += size
            section.data += data * count

    def add_value(self, section: OpenSection, expression: Expression, size: int) -> None:
        if section.kind == "bss" and any(isinstance(term, str) for term in expression):
            raise AssemblyError(f"section '{section.name}' can hold only zeros")
        self.add_data(section, self.bits_of(expression, section, section.size, size).to_bytes(size, "little"))

    def bits_of(self, expression: Expression, section: OpenSection, offset: int, size: int) -> int:
        """What to write at an offset now: the value, or 0 with a note to come back."""
        if not any(isinstance(term, str) for term in expression):
            return fitted(self.symbols.evaluate(expression).number, size)
        self.fixups.append(Fixup(section, offset, size, expression, self.line))
        return 0

    def expression(self, tokens: Tokens) -> Expression:
        return parse_expression(tokens, self._operand)

    def word(self, tokens: Tokens) -> Expression:
        """An expression, or a floating-point literal, which stands for its bits."""
        if (tokens.following if tokens.current.text in ("-", "+") else tokens.current).kind == "float":
            return [self.float_bits(tokens, 32)]
        return self.expression(tokens)

    def float_bits(self, tokens: Tokens, width: int) -> int:
        sign = tokens.take().text if tokens.current.text in ("-", "+") else ""
        token = tokens.take()
        try:
            return floats.from_float(float(sign + token.text), width)
        except ValueError:
            raise token.error("a floating-point number") from None

    def number(self, tokens: Tokens, what: str, highest: int = MAX_SECTION_BYTES, lowest: int = 0) -> int:
        """An expression whose value is needed at once."""
        column = tokens.current.column
        expression = self.expression(tokens)
        is_known = all(term in self.symbols.labels for term in expression if isinstance(term, str))
        if not is_known or not (value := self.symbols.evaluate(expression)).is_number:
            raise AssemblyError(f"{what} must be a number that is known at this point", column)
        if not lowest <= value.number <= highest:
            raise AssemblyError(
                f"{what} is {value.number}, outside the limits of {lowest} and {highest}", column
            )
        return value.number

    def _operand(self, tokens: Tokens) -> int | str:
        token = tokens.current
        if token.kind not in ("name", "string"):
            tokens.take()
            if re.fullmatch(r"\d+[bf]", token.text):
                return self.symbols.numbered(token.text[:-1], forward=token.text[-1] == "f")
            return integer_of(token, octal=not self.dialect.declares_registers)
        if token.text in self.dialect.registers:
            if not self.dialect.is_lenient:
                raise token.error("a number or a symbol, not a register")
            return self.dialect.registers[tokens.take().text]
        name = tokens.name()
        if token.text == ".":
            name = self.symbols.define_numbered("here")
            self.symbols.labels[name] = Place(self.section, self.section.address)
        known = self.symbols.values.get(name)
        return known.number if known else name
