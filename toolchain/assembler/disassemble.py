"""An object as assembly text that assembles to the same object."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise

from toolchain.assembler.sections import FLAGS, implied_kind
from toolchain.objects.code import INSTRUCTION_BYTES, decode, instruction_text, unpack_code, unpack_words
from toolchain.objects.object_file import ABSOLUTE, COMMON, ObjectFile, Relocation, Section, Symbol
from toolchain.support.diagnostics import printable
from toolchain.support.integers import align_up, signed
from toolchain.support.source import Position
from toolchain.target.machine import Machine
from toolchain.target.spelling import location, quote, spell

# Gives the comment to put before the code of a source position, a line at a time.
Annotator = Callable[[Position], list[str]]

_STRING_BYTES = 64  # to a line
_ILLEGIBLE = bytes([*range(1, 9), *range(14, 32), *range(127, 256)])


def disassemble(machine: Machine, file: ObjectFile, annotate: Annotator | None = None) -> Iterator[str]:
    return _Writer(machine, file, annotate).lines()


class _Writer:
    def __init__(self, machine: Machine, file: ObjectFile, annotate: Annotator | None) -> None:
        self._machine = machine
        self._file = file
        self._annotate = annotate
        positions = [at for section in file.sections for _, at in section.lines if at]
        sites = [call.site for position in positions for call in position.inlined]
        names = dict.fromkeys(place.file for place in [*positions, *sites])
        self._file_numbers = {name: number for number, name in enumerate(names, 1)}
        self._declarations = {each.name: list(_declaration(each)) for each in file.symbols}
        self._labels: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for symbol in file.symbols:
            if symbol.name and symbol.section >= 0:
                self._labels[symbol.section][symbol.value].append(symbol.name)
        # Writing these makes the private labels, which an earlier section may have to show.
        self._references = [self._referring_words(section) for section in file.sections]

    def lines(self) -> Iterator[str]:
        file = self._file
        if file.source:
            yield f"\t.file\t{quote(file.source)}"
        if words := file.features._replace(operand_lists=()).words():
            yield f"\t.features\t{', '.join(words)}"
        if file.whole_program:
            yield "\t.whole_program"
        for name, number in self._file_numbers.items():
            yield f"\t.file\t{number} {quote(name)}"
        for symbol in file.symbols:
            if symbol.section < 0:
                yield from _declaration(symbol)
        for index, section in enumerate(file.sections):
            yield from self._section(index, section)

    def _referring_words(self, section: Section) -> dict[int, str]:
        by_offset: dict[int, list[Relocation]] = defaultdict(list)
        for relocation in section.relocations:
            by_offset[relocation.offset].append(relocation)
        return {
            offset: self._expression(signed(section.word_at(offset)), found)
            for offset, found in by_offset.items()
        }

    def _expression(self, addend: int, relocations: list[Relocation]) -> str:
        text = ""
        for _, index, subtract in relocations:
            symbol = self._file.symbols[index]
            name = symbol.name
            if not name:
                is_inside = 0 <= addend <= self._file.sections[symbol.section].extent
                address = addend if is_inside and not subtract else 0
                name, addend = f".L{symbol.section}_{address}", addend - address
                if name not in (labels := self._labels[symbol.section][address]):
                    labels.append(name)
            text += ("-" if subtract else "+") + spell(name)
        return text.removeprefix("+") + (f"{addend:+}" if addend else "")

    def _section(self, index: int, section: Section) -> Iterator[str]:
        flags = "" if implied_kind(section.name) else f", {FLAGS.get(section.kind, FLAGS['rodata'])}"
        yield f"\n\t.section\t{spell(section.name)}{flags}"
        if section.alignment > 1:
            yield f"\t.balign\t{section.alignment}"
        labels, references = self._labels[index], self._references[index]
        body = self._code if section.kind == "code" else self._data
        yield from body(section, labels, references)
        yield from self._label_lines(labels.pop(section.extent, []))
        # What is left lies outside the section, or within a word that holds an address.
        for address, names in labels.items():
            for name in names:
                yield from self._declarations.get(name, ())
                yield f"\t.set\t{spell(name)}, .{signed(address - section.extent):+}"

    def _label_lines(self, names: list[str]) -> Iterator[str]:
        for name in names:
            yield from self._declarations.get(name, ())
            yield f"{spell(name)}:"

    def _data(
        self, section: Section, labels: dict[int, list[str]], references: dict[int, str]
    ) -> Iterator[str]:
        inside_words = {offset + within for offset in references for within in (1, 2, 3)}
        cuts = {0, section.size, *labels, *references, *(offset + 4 for offset in references)} - inside_words
        for start, end in pairwise(sorted(cut for cut in cuts if cut <= section.size)):
            yield from self._label_lines(labels.pop(start, []))
            if start in references:
                yield f"\t.long\t{references[start]}"
            else:
                yield from _bytes(section.data[start:end], end - start)

    def _code(
        self, section: Section, labels: dict[int, list[str]], references: dict[int, str]
    ) -> Iterator[str]:
        positions = dict(section.lines)
        for address, encoded in enumerate(unpack_code(section.data)):
            yield from self._label_lines(labels.pop(address, []))
            if address in positions:
                yield from self._location(positions[address])
            start = address * INSTRUCTION_BYTES
            named = {at: references[start + at] for at in (4, 8, 12) if start + at in references}
            text = instruction_text(*decode(self._machine, encoded), named)
            yield f"\t{text}{' ' * max(44 - len(text.expandtabs()), 1)}# {address}"

    def _location(self, position: Position | None) -> Iterator[str]:
        if position is None:
            yield "\t.loc\t1 0"
            return
        if self._annotate:
            yield from (f"# {printable(line.expandtabs())}" for line in self._annotate(position))
        yield location(position, self._file_numbers)


def _declaration(symbol: Symbol) -> Iterator[str]:
    name = spell(symbol.name)
    if symbol.section == COMMON:
        yield f"\t.comm\t{name}, {symbol.size}, {symbol.value}"
        return
    if symbol.binding != "local":
        yield f"\t{'.weak' if symbol.binding == 'weak' else '.globl'}\t{name}"
    if symbol.section == ABSOLUTE:
        yield f"\t.set\t{name}, {signed(symbol.value)}"
    if symbol.type in ("function", "object"):
        yield f"\t.type\t{name}, @{symbol.type}"
    if symbol.size:
        yield f"\t.size\t{name}, {symbol.size}"
    if frame := symbol.frame:
        variable = f", {quote(frame.largest_variable)}, {frame.variable_size}"
        kind = "dynamic" if frame.dynamic else "static"
        yield f"\t.stack_usage\t{name}, {frame.size}, {kind}{variable if any(frame[2:]) else ''}"


def _is_text(data: bytes) -> bool:
    is_legible = data.translate(None, _ILLEGIBLE) == data
    return is_legible and len(data) > 1 and data.count(0) * 3 < len(data)


def _bytes(data: bytes, size: int) -> Iterator[str]:
    used = len(data.rstrip(b"\0"))
    if _is_text(data[:used]):
        yield from (
            f"\t.ascii\t{quote(data[at : min(at + _STRING_BYTES, used)])}"
            for at in range(0, used, _STRING_BYTES)
        )
    else:
        used = min(align_up(used, 4), size)
        words = [f"{word:#010x}" for word in unpack_words(data[: used - used % 4])]
        yield from (f"\t.long\t{', '.join(words[at : at + 6])}" for at in range(0, len(words), 6))
        if used % 4:
            yield f"\t.byte\t{', '.join(map(str, data[used - used % 4 : used]))}"
    if size > used:
        yield f"\t.zero\t{size - used}"
