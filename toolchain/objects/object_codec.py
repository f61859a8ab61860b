"""An object file as ELF32 bytes, and back. Its own sections come first, then our tables."""

import struct
from collections.abc import Sequence

from toolchain.objects import elf, properties
from toolchain.objects.code import INSTRUCTION_BYTES, is_valid, operand_offsets, unpack_code
from toolchain.objects.elf import ElfSection, ElfSymbol, StringTable, require, string_at
from toolchain.objects.image import Line
from toolchain.objects.inlined_calls import inlined_sections, read_inlined, with_inlined
from toolchain.objects.object_file import (
    ABSOLUTE,
    COMMON,
    UNDEFINED,
    Frame,
    ObjectFile,
    Relocation,
    Section,
    SectionKind,
    Symbol,
)
from toolchain.support.source import Position
from toolchain.target.machine import Machine

ELF_KINDS: dict[SectionKind, tuple[int, int]] = {
    "code": (elf.PROGBITS, elf.ALLOC | elf.EXECINSTR),
    "rodata": (elf.PROGBITS, elf.ALLOC),
    "data": (elf.PROGBITS, elf.ALLOC | elf.WRITE),
    "bss": (elf.NOBITS, elf.ALLOC | elf.WRITE),
    "init": (elf.INIT_ARRAY, elf.ALLOC),
    "fini": (elf.FINI_ARRAY, elf.ALLOC),
    "note": (elf.PROGBITS, 0),
}
_KINDS = {code: kind for kind, code in ELF_KINDS.items()}
_ELF_INDICES = {UNDEFINED: elf.SHN_UNDEF, ABSOLUTE: elf.SHN_ABS, COMMON: elf.SHN_COMMON}
_INDICES = {code: index for index, code in _ELF_INDICES.items()}

_ADD, _SUBTRACT = 1, 2  # relocation types
_FIRST_SYMBOL = 2  # after ELF's null symbol and the source's name
_RELOCATION = struct.Struct("<2I")
_LINE = struct.Struct("<5I")  # section, instruction, file name, line, column
_FRAME = struct.Struct("<5I")  # symbol, size, dynamic, largest variable's name, its size


def write_object(file: ObjectFile) -> bytes:
    elf.refuse_too_many(len(file.sections))  # before any of their indices is packed
    strings = StringTable()
    sections = [_elf_section(section) for section in file.sections]
    sections += [
        properties.properties_section(file.features, {"whole-program": int(file.whole_program)}),
        ElfSection(".trax.lines", elf.PROGBITS, _pack_lines(file.sections, strings)),
        ElfSection(".trax.frames", elf.PROGBITS, _pack_frames(file.symbols, strings)),
        *inlined_sections((section.lines for section in file.sections), strings),
    ]
    symbols = [ElfSymbol(file.source, 0, 0, "local", "file", elf.SHN_ABS), *map(_elf_symbol, file.symbols)]
    table = len(sections) + 1
    sections += elf.symbol_sections(symbols, strings, table)
    for index, section in enumerate(file.sections, 1):
        if section.relocations:
            fields = (_pack_relocations(section), elf.INFO_LINK, 0, table, index, 4, _RELOCATION.size)
            sections.append(ElfSection(f".rel{section.name}", elf.REL, *fields))
    return elf.write_elf(elf.RELOCATABLE, sections)


def _elf_section(section: Section) -> ElfSection:
    kind, flags = ELF_KINDS[section.kind]
    zeros = section.size - len(section.data)
    return ElfSection(section.name, kind, section.data, flags, alignment=section.alignment, zeros=zeros)


def _elf_symbol(symbol: Symbol) -> ElfSymbol:
    index = _ELF_INDICES.get(symbol.section, symbol.section + 1)
    return ElfSymbol(symbol.name, symbol.value, symbol.size, symbol.binding, symbol.type, index)


def _pack_relocations(section: Section) -> bytes:
    return b"".join(
        _RELOCATION.pack(offset, (symbol + _FIRST_SYMBOL) << 8 | (_SUBTRACT if subtract else _ADD))
        for offset, symbol, subtract in section.relocations
    )


def _pack_lines(sections: Sequence[Section], strings: StringTable) -> bytes:
    table = bytearray()
    for index, section in enumerate(sections):
        for address, known in section.lines:
            position = known or Position("")
            table += _LINE.pack(index, address, strings.add(position.file), position.line, position.column)
    return bytes(table)


def _pack_frames(symbols: Sequence[Symbol], strings: StringTable) -> bytes:
    return b"".join(
        _FRAME.pack(
            index, frame.size, frame.dynamic, strings.add(frame.largest_variable), frame.variable_size
        )
        for index, symbol in enumerate(symbols)
        if (frame := symbol.frame)
    )


def exported_symbols(data: bytes, name: str) -> list[ElfSymbol]:
    """The symbols that an object offers to others. Much quicker than reading all of it."""
    with elf.reading(data, name, elf.RELOCATABLE) as sections:
        symbols, _ = elf.read_symbols(sections)
        return [each for each in symbols if each.binding != "local" and each.section != elf.SHN_UNDEF]


def read_object(data: bytes, name: str) -> ObjectFile:
    with elf.reading(data, name, elf.RELOCATABLE) as stored:
        features, numbers = properties.read_properties(stored)
        end = [section.name for section in stored].index(properties.SECTION)
        (source, *elf_symbols), strings = elf.read_symbols(stored)
        symbols = _read_symbols(elf_symbols, stored[end + 2].data, strings)
        lines, calls = _read_lines(stored[end + 1].data, strings), read_inlined(stored[end:], strings)
        relocations = {each.info - 1: _read_relocations(each.data) for each in stored if each.type == elf.REL}
        sections = [
            _section(section, relocations.get(index, []), with_inlined(lines.get(index, []), index, calls))
            for index, section in enumerate(stored[1:end])
        ]
        file = ObjectFile(sections, symbols, features, source.name, bool(numbers["whole-program"]))
        _check(file)
        return file


def _section(stored: ElfSection, relocations: list[Relocation], lines: list[Line]) -> Section:
    kind, size = _KINDS[stored.type, stored.flags], len(stored.data) + stored.zeros
    return Section(stored.name, kind, stored.data, size, stored.alignment, relocations, lines)


def _read_symbols(stored: list[ElfSymbol], frames: bytes, strings: bytes) -> list[Symbol]:
    symbols = [
        Symbol(name, _INDICES.get(section, section - 1), value, size, binding, kind)
        for name, value, size, binding, kind, section in stored
    ]
    for index, size, dynamic, variable, variable_size in _FRAME.iter_unpack(frames):
        frame = Frame(size, bool(dynamic), string_at(strings, variable), variable_size)
        symbols[index] = symbols[index]._replace(frame=frame)
    return symbols


def _read_lines(data: bytes, strings: bytes) -> dict[int, list[Line]]:
    lines: dict[int, list[Line]] = {}
    for section, address, file, line, column in _LINE.iter_unpack(data):
        position = Position(string_at(strings, file), line, column) if file else None
        lines.setdefault(section, []).append(Line(address, position))
    return lines


def _read_relocations(data: bytes) -> list[Relocation]:
    subtracts = {_ADD: False, _SUBTRACT: True}
    return [
        Relocation(offset, (info >> 8) - _FIRST_SYMBOL, subtracts[info & 255])
        for offset, info in _RELOCATION.iter_unpack(data)
    ]


def _check(file: ObjectFile) -> None:
    """What the tools rely on. The checksum catches accidents; this catches a faulty writer."""
    for symbol in file.symbols:
        require(symbol.section < len(file.sections))
        require(symbol.section != COMMON or symbol.value)
        require(symbol.section not in (UNDEFINED, COMMON) or symbol.binding != "local")
        require(symbol.type != "section" or symbol.section >= 0)
    for section in file.sections:
        require(section.alignment.bit_count() == 1)
        require(section.kind not in ("init", "fini") or section.size % 4 == 0)
        addresses = [line.address for line in section.lines]
        require(addresses == sorted(addresses) and all(each < section.extent for each in addresses))
        for offset, index, _ in section.relocations:
            require(offset + 4 <= len(section.data) and 0 <= index < len(file.symbols))
        if section.kind == "code":
            _check_code(file.machine, section)


def _check_code(machine: Machine, section: Section) -> None:
    code = unpack_code(section.data)
    require(is_valid(machine, code))
    for offset, _, _ in section.relocations:
        index, within = divmod(offset, INSTRUCTION_BYTES)
        require(within in operand_offsets(machine.by_opcode[code[index][0]]).values())
