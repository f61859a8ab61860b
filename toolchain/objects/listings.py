"""Tables of what an object or an image holds, in the layouts of GNU nm, size and objdump."""

from collections.abc import Iterator
from typing import NamedTuple

from toolchain.objects.object_file import ABSOLUTE, COMMON, UNDEFINED, SectionKind, Symbol
from toolchain.objects.views import View
from toolchain.support.integers import signed
from toolchain.target.features import Features

_LETTERS: dict[SectionKind, str] = {
    "code": "t",
    "rodata": "r",
    "data": "d",
    "bss": "b",
    "init": "d",
    "fini": "d",
    "note": "n",
}
_NO_SECTION = {UNDEFINED: "*UND*", ABSOLUTE: "*ABS*", COMMON: "*COM*"}


class Sizes(NamedTuple):
    """In bytes. `data` includes the constants, so `data` and `bss` are what the local store holds."""

    text: int
    data: int
    bss: int


def sizes_of(view: View) -> Sizes:
    def total(*kinds: SectionKind) -> int:
        return sum(section.size for section in view.object.sections if section.kind in kinds)

    commons = sum(symbol.size for symbol in view.object.symbols if symbol.section == COMMON)
    return Sizes(total("code"), total("rodata", "data", "fini"), total("bss") + commons)


def symbol_letter(view: View, symbol: Symbol) -> str:
    """nm's: a capital for a global symbol."""
    if symbol.section == UNDEFINED:
        return "w" if symbol.binding == "weak" else "U"
    if symbol.binding == "weak":
        return "V" if symbol.type == "object" else "W"
    if symbol.section == COMMON:
        return "C"
    letter = "a" if symbol.section == ABSOLUTE else _LETTERS[view.object.sections[symbol.section].kind]
    return letter if symbol.binding == "local" else letter.upper()


def file_header(view: View) -> Iterator[str]:
    yield f"features: {', '.join(_feature_words(view.object.features)) or 'default'}"
    if view.object.source:
        yield f"source: {view.object.source}"
    if view.image:
        yield f"local store: {view.image.local_size} bytes"


def section_table(view: View) -> Iterator[str]:
    yield "Sections:"
    yield f"Idx {'Name':24} Size      Address   Align  Kind"
    for index, each in enumerate(view.object.sections):
        place = f"{each.size:08x}  {view.start_of(index):08x}"
        yield f"{index:3} {each.name:24} {place}  {each.alignment:5}  {each.kind}"


def symbol_table(view: View, readable: dict[str, str]) -> Iterator[str]:
    yield "SYMBOL TABLE:"
    for symbol in view.object.symbols:
        if symbol.name:
            binding = {"local": "l ", "global": "g ", "weak": " w"}[symbol.binding]
            kind = {"function": "F", "object": "O"}.get(symbol.type, " ")
            section = _NO_SECTION.get(symbol.section) or view.object.sections[symbol.section].name
            address, name = view.address_of(symbol), readable[symbol.name]
            yield f"{address:08x} {binding}    {kind} {section:16} {symbol.size:08x} {name}"


def relocation_table(view: View, readable: dict[str, str]) -> Iterator[str]:
    for section in view.object.sections:
        if section.relocations:
            yield f"RELOCATION RECORDS FOR [{section.name}]:"
            yield "OFFSET   TYPE          VALUE"
        for offset, index, subtract in section.relocations:
            symbol = view.object.symbols[index]
            name = readable[symbol.name] or view.object.sections[symbol.section].name
            addend = 0 if subtract else signed(section.word_at(offset))
            kind = "R_TRAX_SUB32" if subtract else "R_TRAX_32"
            yield f"{offset:08x} {kind:13} {name}" + (f"{addend:+#x}" if addend else "")


def contents(view: View) -> Iterator[str]:
    for index, section in enumerate(view.object.sections):
        if section.data:
            yield f"Contents of section {section.name}:"
        for offset in range(0, len(section.data), 16):
            row = section.data[offset : offset + 16]
            text = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
            yield f" {view.start_of(index) + offset // section.unit:04x} {row.hex(' ', -4):35}  {text}"


def _feature_words(features: Features) -> list[str]:
    """A machine file's name stands for all that it holds."""
    words = features._replace(extension=None, operand_lists=()).words()
    return [*words, f"machine {features.extension.name}"] if features.extension else words
