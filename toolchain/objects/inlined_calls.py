"""The section that adds inlined calls to the line tables of an object or an image."""

import struct
from collections.abc import Iterable, Sequence

from toolchain.objects.elf import PROGBITS, ElfSection, StringTable, string_at
from toolchain.objects.image import Line
from toolchain.support.source import InlinedCall, Position

_SECTION = ".trax.inlined"
_ROW = struct.Struct("<6I")  # section, instruction, function's name, and the call's file, line and column

# By section and instruction.
InlinedCalls = dict[tuple[int, int], tuple[InlinedCall, ...]]


def inlined_sections(tables: Iterable[Sequence[Line]], strings: StringTable) -> list[ElfSection]:
    """`tables` has each section's lines. A file with no inlined calls gets no section."""
    data = b"".join(
        _ROW.pack(section, address, strings.add(function), strings.add(site.file), site.line, site.column)
        for section, lines in enumerate(tables)
        for address, position in lines
        if position
        for function, site in position.inlined
    )
    return [ElfSection(_SECTION, PROGBITS, data)] if data else []


def read_inlined(sections: Iterable[ElfSection], strings: bytes) -> InlinedCalls:
    calls: InlinedCalls = {}
    data = next((each.data for each in sections if each.name == _SECTION), b"")
    for section, address, function, file, line, column in _ROW.iter_unpack(data):
        call = InlinedCall(string_at(strings, function), Position(string_at(strings, file), line, column))
        calls[section, address] = (*calls.get((section, address), ()), call)
    return calls


def with_inlined(lines: Iterable[Line], section: int, calls: InlinedCalls) -> list[Line]:
    return [
        Line(address, position and position._replace(inlined=calls.get((section, address), ())))
        for address, position in lines
    ]
