"""An image's line table in DWARF 3. Its addresses count instructions, as the image's symbols do."""

import struct
from collections.abc import Iterator, Sequence

from attrs import define

from toolchain.objects.elf import PROGBITS, ElfSection, require, string_at
from toolchain.objects.image import CHECKSUMS_SECTION, MARKS_SECTION, Debugging, Image, Line
from toolchain.support.files import encode_text
from toolchain.support.leb128 import signed_leb128, unsigned_leb128
from toolchain.support.source import Position

LINE_SECTION = ".debug_line"

_VERSION = 3
_EXTENDED, _COPY, _ADVANCE_PC, _ADVANCE_LINE, _SET_FILE, _SET_COLUMN = range(6)
_END_SEQUENCE, _SET_ADDRESS = 1, 2
# Instruction length, is_stmt, line base and range, first special opcode, operand counts, and no directories.
_PARAMETERS = bytes([1, 1, 0, 1, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0])
_PREFIX = struct.Struct("<IHI")  # length, version, header length
# One childless compilation unit with a name, a line table, and its lowest and highest address.
_ABBREVIATIONS = bytes([1, 0x11, 0, 0x03, 0x08, 0x10, 0x06, 0x11, 0x01, 0x12, 0x01, 0, 0, 0])


def debug_sections(image: Image) -> list[ElfSection]:
    lines, code_size = image.lines, len(image.code)
    files = [position.file for _, position in lines if position]
    if not files:
        return []
    files = list(dict.fromkeys([*(image.debugging.files if image.debugging else ()), *files]))
    header = _PARAMETERS + b"".join(encode_text(file) + bytes(4) for file in files) + b"\0"
    body = header + b"".join(_program([*lines, Line(code_size, None)], files))
    unit = (
        struct.pack("<HIBB", _VERSION, 0, 4, 1) + encode_text(files[0]) + struct.pack("<x3I", 0, 0, code_size)
    )
    sections = {".debug_abbrev": _ABBREVIATIONS, ".debug_info": struct.pack("<I", len(unit)) + unit}
    sections |= image.debugging.sections if image.debugging else {}
    sections[LINE_SECTION] = _PREFIX.pack(len(body) + 6, _VERSION, len(header)) + body
    return [ElfSection(name, PROGBITS, data) for name, data in sections.items()]


def read_debugging(sections: Sequence[ElfSection]) -> Debugging | None:
    """None if there are lines at most."""
    found = {
        each.name: each.data
        for each in sections
        if each.name.startswith((".debug_", CHECKSUMS_SECTION, MARKS_SECTION))
    }
    if CHECKSUMS_SECTION not in found:
        return None
    files, _ = _read_files(found.pop(LINE_SECTION))
    return Debugging(files, found)


def _program(lines: Sequence[Line], files: list[str]) -> Iterator[bytes]:
    numbers = {file: number for number, file in enumerate(files, 1)}
    last: Position | None = None  # None between sequences
    last_address = 0
    for address, position in lines:
        if last:
            yield bytes([_ADVANCE_PC]) + unsigned_leb128(address - last_address)
        elif position:
            yield struct.pack("<3BI", _EXTENDED, 5, _SET_ADDRESS, address)
        if position:
            before = last or Position(files[0], 1, 0)
            if position.file != before.file:
                yield bytes([_SET_FILE]) + unsigned_leb128(numbers[position.file])
            if position.column != before.column:
                yield bytes([_SET_COLUMN]) + unsigned_leb128(position.column)
            yield bytes([_ADVANCE_LINE]) + signed_leb128(position.line - before.line) + bytes([_COPY])
        elif last:
            yield bytes([_EXTENDED, 1, _END_SEQUENCE])
        last, last_address = position, address


def read_lines(data: bytes) -> list[Line]:
    """Reads the part of DWARF that `debug_sections` writes."""
    files, cursor = _read_files(data)
    lines: list[Line] = []
    while cursor.offset < len(data):
        lines += _read_sequence(cursor, files)
    return lines


def _read_files(data: bytes) -> tuple[list[str], "Cursor"]:
    cursor = Cursor(data, _PREFIX.size + len(_PARAMETERS))
    files = []
    while file := cursor.string():
        files.append(file)
        cursor.take(3)
    return files, cursor


def _read_sequence(cursor: "Cursor", files: list[str]) -> Iterator[Line]:
    *start, address = struct.unpack("<3BI", cursor.take(7))
    require(start == [_EXTENDED, 5, _SET_ADDRESS])
    file, line, column = 1, 1, 0
    while (opcode := cursor.take(1)[0]) != _EXTENDED:
        if opcode == _COPY:
            yield Line(address, Position(files[file - 1], line, column))
        elif opcode == _ADVANCE_PC:
            address += cursor.number()
        elif opcode == _ADVANCE_LINE:
            line += cursor.number(signed=True)
        elif opcode == _SET_FILE:
            file = cursor.number()
        else:
            require(opcode == _SET_COLUMN)
            column = cursor.number()
    require(cursor.take(2) == bytes([1, _END_SEQUENCE]))
    yield Line(address, None)


@define
class Cursor:
    data: bytes
    offset: int

    def take(self, count: int) -> bytes:
        self.offset += count
        return self.data[self.offset - count : self.offset]

    def word(self) -> int:
        require(len(data := self.take(4)) == 4)
        return int.from_bytes(data, "little")

    def string(self) -> str:
        start, self.offset = self.offset, self.data.index(0, self.offset) + 1
        return string_at(self.data, start)

    def number(self, signed: bool = False) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.take(1)[0]
            value |= (byte & 127) << shift
            if byte < 128:
                return value - (128 << shift) if signed and byte & 64 else value
        raise ValueError
