"""Objects, archives and images seen alike, for the commands that only look at them."""

from typing import NamedTuple

from toolchain.objects import elf
from toolchain.objects.archive import is_archive, read_archive
from toolchain.objects.code import pack_code
from toolchain.objects.image import Image
from toolchain.objects.image_file import read_image
from toolchain.objects.object_codec import read_object
from toolchain.objects.object_file import ABSOLUTE, ObjectFile, Section, Symbol

# The places of an image's sections.
CODE, _CONSTANTS, FIRST_VARIABLES = range(3)


class View(NamedTuple):
    name: str
    object: ObjectFile
    archive: str = ""  # the one that it is a member of
    image: Image | None = None

    def start_of(self, section: int) -> int:
        """A section's address. In an object that is 0."""
        if self.image is None or section < FIRST_VARIABLES:
            return 0
        return sum(each.size for each in self.object.sections[_CONSTANTS:section])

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
    lines = [each for each in image.lines if each.address < len(image.code)]
    sections = [
        Section(".text", "code", code, len(code), lines=lines),
        Section(".rodata", "rodata", image.data, len(image.data)),
        Section(".data", "data", image.variables, len(image.variables)),
        Section(".bss", "bss", b"", image.zeros),
    ]
    indices = {section.name: index for index, section in enumerate(sections)}
    starts = {".data": len(image.data), ".bss": len(image.data) + len(image.variables)}
    symbols = []
    for each in image.symbols:
        index = indices.get(each.section, ABSOLUTE)
        value = (each.address - starts.get(each.section, 0)) & 0xFFFFFFFF
        symbols.append(Symbol(each.name, index, value, each.size, each.binding, each.type))
    return ObjectFile(sections, symbols, image.features, whole_program=True)
