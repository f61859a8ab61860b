"""An image as ELF32 bytes, and back."""

from toolchain.objects import dwarf, elf, properties
from toolchain.objects.code import is_valid, pack_code, unpack_code
from toolchain.objects.elf import ElfSection, ElfSymbol, require
from toolchain.objects.image import MAX_LOCAL_SIZE, Image, ImageSymbol
from toolchain.objects.inlined_calls import inlined_sections, read_inlined, with_inlined
from toolchain.target.machine import machine_for

_SECTION_INDICES = {".text": 1, ".rodata": 2, ".data": 3, ".bss": 4, "": elf.SHN_ABS}
_SECTION_NAMES = {index: name for name, index in _SECTION_INDICES.items()}


def write_image(image: Image) -> bytes:
    writable = elf.ALLOC | elf.WRITE
    zeros_start = len(image.data) + len(image.variables)
    numbers = {"local-size": image.local_size, "stack-limit": image.stack_limit}
    strings = elf.StringTable()
    sections = [
        ElfSection(".text", elf.PROGBITS, pack_code(image.code), elf.ALLOC | elf.EXECINSTR),
        ElfSection(".rodata", elf.PROGBITS, image.data, elf.ALLOC),
        ElfSection(".data", elf.PROGBITS, image.variables, writable, len(image.data)),
        ElfSection(".bss", elf.NOBITS, b"", writable, zeros_start, zeros=image.zeros),
        properties.properties_section(image.features, numbers),
        *dwarf.debug_sections(image),
        *inlined_sections([image.lines], strings),
    ]
    symbols = sorted(map(_elf_symbol, image.symbols), key=lambda symbol: symbol.binding != "local")
    sections += elf.symbol_sections(symbols, strings, len(sections) + 1)
    return elf.write_elf(elf.EXECUTABLE, sections, loaded=2)


def _elf_symbol(symbol: ImageSymbol) -> ElfSymbol:
    index = _SECTION_INDICES[symbol.section]
    return ElfSymbol(symbol.name, symbol.address, symbol.size, symbol.binding, symbol.type, index)


def read_image(data: bytes, name: str) -> Image:
    with elf.reading(data, name, elf.EXECUTABLE) as sections:
        features, numbers = properties.read_properties(sections)
        text, constants, variables = (section.data for section in sections[1:4])
        code = unpack_code(text)
        local_size, stack_limit = numbers["local-size"], numbers["stack-limit"]
        require(code and is_valid(machine_for(features), code))
        require(len(constants) <= local_size <= MAX_LOCAL_SIZE and 0 <= stack_limit <= local_size)
        stored, strings = elf.read_symbols(sections)
        symbols = [
            ImageSymbol(each.name, each.value, each.size, _SECTION_NAMES[each.section], each.binding)
            for each in stored
        ]
        functions = [each for each in symbols if each.section == ".text" and each.size]
        require(all(each.address + each.size <= len(code) for each in functions))
        lines = [
            row for each in sections if each.name == dwarf.LINE_SECTION for row in dwarf.read_lines(each.data)
        ]
        lines = with_inlined(lines, 0, read_inlined(sections, strings))
        symbols.sort(key=ImageSymbol.order)
        debugging = dwarf.read_debugging(sections)
        return Image(code, constants, local_size, features, symbols, lines, stack_limit, variables, debugging)
