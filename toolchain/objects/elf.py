"""The ELF32 container of objects and images: headers, tables, the format version and the checksum."""

import struct
from binascii import crc32
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from toolchain.support.diagnostics import ToolError
from toolchain.support.files import encode_text
from toolchain.support.integers import align_up

MAGIC = b"\x7fELF"
MACHINE = 0x5458  # no number is assigned to TRaX
FORMAT_VERSION = 2  # held in e_flags
MAX_SECTIONS = 0xFF00

RELOCATABLE, EXECUTABLE = 1, 2
PROGBITS, SYMTAB, STRTAB, NOBITS, REL, INIT_ARRAY, FINI_ARRAY = 1, 2, 3, 8, 9, 14, 15
WRITE, ALLOC, EXECINSTR, INFO_LINK = 1, 2, 4, 0x40
SHN_UNDEF, SHN_ABS, SHN_COMMON = 0, 0xFFF1, 0xFFF2
BINDINGS = ("local", "global", "weak")
SYMBOL_TYPES = ("none", "object", "function", "section", "file")

_IDENTITY = MAGIC + bytes([1, 1, 1]) + bytes(9)  # 32 bits, little-endian, ELF version 1
_HEADER = struct.Struct("<16sHHIIIIIHHHHHH")
_SEGMENT = struct.Struct("<8I")
_SECTION = struct.Struct("<10I")
_SYMBOL = struct.Struct("<IIIBBH")
_CHECKSUM = struct.Struct("<I")
_FILE_KINDS = {RELOCATABLE: "an object file", EXECUTABLE: "a linked image"}


class ElfSection(NamedTuple):
    name: str
    type: int
    data: bytes = b""
    flags: int = 0
    address: int = 0
    link: int = 0
    info: int = 0
    alignment: int = 1
    entry_size: int = 0
    zeros: int = 0  # the size of a NOBITS section


class ElfSymbol(NamedTuple):
    name: str
    value: int
    size: int
    binding: str
    type: str
    section: int


class StringTable:
    def __init__(self) -> None:
        self.data = bytearray(1)
        self._offsets = {"": 0}

    def add(self, text: str) -> int:
        if text not in self._offsets:
            self._offsets[text] = len(self.data)
            self.data += encode_text(text) + b"\0"
        return self._offsets[text]


def string_at(table: bytes, offset: int) -> str:
    return table[offset : table.index(0, offset)].decode("utf-8", "surrogateescape")


def refuse_too_many(sections: int) -> None:
    if sections > MAX_SECTIONS:
        raise ToolError(f"the file is past the limit of {MAX_SECTIONS} sections; split its source")


def write_elf(kind: int, sections: Sequence[ElfSection], loaded: int = 0) -> bytes:
    """The sections get the indices from 1. The first `loaded` of them each get a program header."""
    refuse_too_many(len(sections) + 2)
    names = StringTable()
    for name in [*(section.name for section in sections), ".shstrtab"]:
        names.add(name)
    body = bytearray(_HEADER.size + loaded * _SEGMENT.size)
    table = bytearray(_SECTION.size)
    for index, each in enumerate([*sections, ElfSection(".shstrtab", STRTAB, bytes(names.data))]):
        offset, size = len(body), len(each.data) + each.zeros
        place = (each.address, offset, size, each.link, each.info, each.alignment, each.entry_size)
        table += _SECTION.pack(names.add(each.name), each.type, each.flags, *place)
        if index < loaded:
            access = 5 if each.flags & EXECINSTR else 4
            segment = (1, offset, each.address, each.address, size, size, access, 1)
            _SEGMENT.pack_into(body, _HEADER.size + index * _SEGMENT.size, *segment)
        body += each.data.ljust(align_up(len(each.data), 4), b"\0")
    count = len(sections) + 2
    offsets = (_HEADER.size if loaded else 0, len(body))
    sizes = (_HEADER.size, _SEGMENT.size if loaded else 0, loaded, _SECTION.size, count, count - 1)
    _HEADER.pack_into(body, 0, _IDENTITY, kind, MACHINE, 1, 0, *offsets, FORMAT_VERSION, *sizes)
    return sealed(bytes(body + table))


def sealed(content: bytes) -> bytes:
    return content + _CHECKSUM.pack(crc32(content))


def file_kind(data: bytes, name: str) -> int:
    """RELOCATABLE or EXECUTABLE. Refuses any file that is not ours, whole and of a version that we know."""
    if not data:
        raise ToolError(f"{name}: the file is empty")
    if not MAGIC.startswith(data[:4]):
        raise ToolError(f"{name}: file format not recognized")
    if len(data) < _HEADER.size:
        raise ToolError(f"{name}: the file is truncated")
    identity, kind, machine, _, _, _, table, version, _, _, _, _, count, _ = _HEADER.unpack_from(data)
    if machine != MACHINE:
        raise ToolError(f"{name}: an ELF file for another machine, not for TRaX")
    if version > FORMAT_VERSION:
        raise ToolError(
            f"{name}: format version {version} is newer than this toolchain's, which is {FORMAT_VERSION}"
        )
    if len(data) < table + count * _SECTION.size + _CHECKSUM.size:
        raise ToolError(f"{name}: the file is truncated")
    if sealed(data[: -_CHECKSUM.size]) != data or identity != _IDENTITY or kind not in _FILE_KINDS:
        raise ToolError(f"{name}: the file is corrupted: its checksum does not match")
    return int(kind)


@contextmanager
def reading(data: bytes, name: str, kind: int) -> Iterator[list[ElfSection]]:
    """The sections by their indices. Inside, any wrong index or value is reported as corruption."""
    found = file_kind(data, name)
    if found != kind:
        raise ToolError(f"{name}: this is {_FILE_KINDS[found]}, where {_FILE_KINDS[kind]} is needed")
    try:
        yield _sections(data)
    except (ValueError, LookupError, struct.error):
        raise ToolError(f"{name}: the file is corrupted: its tables do not agree") from None


def require(condition: object) -> None:
    """A check inside `reading`."""
    if not condition:
        raise ValueError


def _sections(data: bytes) -> list[ElfSection]:
    *_, table, _, _, _, _, _, count, names_index = _HEADER.unpack_from(data)
    headers = list(_SECTION.iter_unpack(data[table : table + count * _SECTION.size]))
    names = data[headers[names_index][4] :]
    sections = []
    end = 0
    for name, kind, flags, address, offset, size, *rest in headers:
        link, info, alignment, entry_size = rest
        stored = 0 if kind == NOBITS else size
        require(end <= offset <= table - stored)
        end = offset + stored
        fields = (data[offset:end], flags, address, link, info, alignment, entry_size, size - stored)
        sections.append(ElfSection(string_at(names, name), kind, *fields))
    return sections


def symbol_sections(symbols: Sequence[ElfSymbol], strings: StringTable, index: int) -> list[ElfSection]:
    """The symbol table, which will have the given section index, and its strings. Locals come first."""
    table = bytearray(_SYMBOL.size)
    for each in symbols:
        info = BINDINGS.index(each.binding) << 4 | SYMBOL_TYPES.index(each.type)
        table += _SYMBOL.pack(strings.add(each.name), each.value, each.size, info, 0, each.section)
    first_global = 1 + sum(each.binding == "local" for each in symbols)
    return [
        ElfSection(".symtab", SYMTAB, bytes(table), 0, 0, index + 1, first_global, 4, _SYMBOL.size),
        ElfSection(".strtab", STRTAB, bytes(strings.data)),
    ]


def read_symbols(sections: Sequence[ElfSection]) -> tuple[list[ElfSymbol], bytes]:
    """The symbols from index 1, and their string table."""
    (table,) = (section for section in sections if section.type == SYMTAB)
    strings = sections[table.link].data
    symbols = [
        ElfSymbol(
            string_at(strings, name), value, size, BINDINGS[info >> 4], SYMBOL_TYPES[info & 15], section
        )
        for name, value, size, info, _, section in _SYMBOL.iter_unpack(table.data[_SYMBOL.size :])
    ]
    return symbols, strings
