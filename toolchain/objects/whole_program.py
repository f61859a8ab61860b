"""Turns an image back into an object, for disassembly that assembles again."""

from collections import Counter
from collections.abc import Iterator, Sequence

from toolchain.objects.code import INSTRUCTION_BYTES, label_offset, unpack_code
from toolchain.objects.object_file import ABSOLUTE, ObjectFile, Relocation, Symbol
from toolchain.objects.views import CODE, FIRST_VARIABLES, View


def as_whole_program(view: View) -> ObjectFile:
    """An image as an object that links to the same code and constants, with its branches' targets named.

    The code already sets the variables, so they become plain numbers.
    """
    symbols = [
        symbol._replace(section=ABSOLUTE, value=view.address_of(symbol))
        if symbol.section >= FIRST_VARIABLES
        else symbol
        for symbol in _uniquely_named(view.object.symbols)
    ]
    named: dict[int, int] = {}  # the index of the first symbol at each address
    for index, symbol in enumerate(symbols):
        if symbol.section == CODE:
            named.setdefault(symbol.value, index)
    rows = view.object.machine.by_opcode
    text, constants = view.object.sections[:FIRST_VARIABLES]
    code, relocations = bytearray(text.data), []
    for address, encoded in enumerate(unpack_code(text.data)):
        if within := label_offset(rows[encoded[0]]):
            offset = address * INSTRUCTION_BYTES + within
            target = text.word_at(offset)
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
