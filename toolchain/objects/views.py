"""Objects, archives and images seen alike, for the commands that only look at them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolchain.objects import elf
from toolchain.objects.archive import is_archive, read_archive
from toolchain.objects.code import INSTRUCTION_BYTES, branch_target, pack_code, unpack_code
from toolchain.objects.image import Image
from toolchain.objects.image_file import read_image
from toolchain.objects.object_codec import read_object
from toolchain.objects.object_file import ABSOLUTE, ObjectFile, Relocation, Section, Symbol
from toolchain.target.instructions import BY_OPCODE


class View(NamedTuple):
    name: str
    object: ObjectFile
    archive: str = ""  # the one that it is a member of
    image: Image | None = None

    def start_of(self, section: int) -> int:
        """A section's address. In an object that is 0."""
        if self.image is None or section < 2:
            return 0
        return sum(each.size for each in self.object.sections[1:section])

    def address_of(self, symbol: Symbol) -> int:
        return (self.start_of(symbol.section) + symbol.value) & 0xFFFFFFFF


def views_of(data: bytes, name: str) -> list[View]:
    if is_archive(data):
        members = [member for member in read_archive(data, name) if member.is_object]
        return [View(each.name, read_object(each.data, each.name_in(name)), name) for each in members]
    if elf.file_kind(data, name) == elf.RELOCATABLE:
        return [View(name, read_object(data, name))]
    image = read_image(data, name)
    return [View(name, _as_object(image), image=image)]


def _as_object(image: Image) -> ObjectFile:
    code = pack_code(image.code)
    sections = [
        Section(
            ".text",
            "code",
            code,
            len(code),
            lines=[each for each in image.lines if each.address < len(image.code)],
        ),
        Section(".rodata", "rodata", image.data, len(image.data)),
        Section(".data", "data", image.variables, len(image.variables)),
        Section(".bss", "bss", b"", image.zeros),
    ]
    indices = {section.name: index for index, section in enumerate(sections)}
    starts = {".data": len(image.data), ".bss": len(image.data) + len(image.variables)}
    symbols = [
        Symbol(
            name,
            indices.get(section, ABSOLUTE),
            (address - starts.get(section, 0)) & 0xFFFFFFFF,
            size,
            binding,
            symbol.type,
        )
        for symbol in image.symbols
        for name, address, size, section, binding in [symbol]
    ]
    return ObjectFile(sections, symbols, image.features, whole_program=True)


def as_whole_program(view: View) -> ObjectFile:
    """An image as an object that links to the same code and constants, with its branches' targets named.

    The code already sets the variables, so they become plain numbers.
    """
    symbols = [
        symbol._replace(section=ABSOLUTE, value=view.address_of(symbol)) if symbol.section >= 2 else symbol
        for symbol in _uniquely_named(view.object.symbols)
    ]
    named = {each.value: index for index, each in reversed(list(enumerate(symbols))) if each.section == 0}
    text, constants = view.object.sections[:2]
    code, relocations = bytearray(text.data), []
    for address, encoded in enumerate(unpack_code(text.data)):
        if (target := branch_target(encoded)) is not None:
            offset = address * INSTRUCTION_BYTES + 4 * (1 + BY_OPCODE[encoded[0]].operands.index("l"))
            relocations.append(Relocation(offset, named.get(target, len(symbols))))
            if target in named:
                code[offset : offset + 4] = bytes(4)
    sections = [text._replace(data=bytes(code), relocations=relocations), constants]
    return view.object._replace(sections=sections, symbols=[*symbols, Symbol("", 0, type="section")])


def _uniquely_named(symbols: Sequence[Symbol]) -> Iterator[Symbol]:
    """Several objects may each have had a local symbol of one name."""
    taken = {symbol.name for symbol in symbols}
    counts = Counter(symbol.name for symbol in symbols)
    for index, symbol in enumerate(symbols):
        name = symbol.name
        while symbol.binding == "local" and counts[symbol.name] > 1 and name in taken:
            name += f".{index}"
        yield symbol._replace(name=name)
