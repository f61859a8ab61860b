"""What simtrax 2016's --profile and --debug read: source lines, and a tree of functions with their addresses.

Its reader of DWARF wants every field as an item of its own, and takes offsets as addresses in the data.
"""

import re
from collections.abc import Iterator, Sequence

from attrs import Factory, define

from toolchain.objects.code import unpack_words
from toolchain.objects.dwarf_codes import ADDRESS, ATTRIBUTES, SECTION_OFFSET, TAGS
from toolchain.objects.image import Image
from toolchain.support.demangle import demangle, plain_name
from toolchain.support.files import encode_text
from toolchain.support.integers import align_up, signed
from toolchain.target.entries import ENTRIES

_STRING_OFFSET = 0x0E  # a form
_INLINED_SUBROUTINE = 0x1D
_UNIT, _FUNCTION, _INLINED = 1, 2, 3
_NAMED_RANGES = [ATTRIBUTES["name"], _STRING_OFFSET, ATTRIBUTES["ranges"], SECTION_OFFSET, 0, 0]
_ABBREVIATIONS = [
    _UNIT, TAGS["compile_unit"], 1, ATTRIBUTES["low_pc"], ADDRESS, ATTRIBUTES["high_pc"], ADDRESS, 0, 0,
    _FUNCTION, TAGS["subprogram"], 1, *_NAMED_RANGES,
    _INLINED, _INLINED_SUBROUTINE, 1, *_NAMED_RANGES,
    0, 0, 0,
]  # fmt: skip
_HEADER_BYTES, _UNIT_BYTES, _CALL_BYTES = 11, 10, 10  # the last two with the end of their children


@define
class _Call:
    name: str
    bounds: list[int] = Factory(list)  # starts and ends, in turn
    inlined: dict[str, "_Call"] = Factory(dict)

    def cover(self, address: int) -> None:
        if self.bounds[-1:] == [address]:
            self.bounds[-1] += 1
        else:
            self.bounds += [address, address + 1]


def with_lines(image: Image, instructions: Sequence[str]) -> Iterator[str]:
    """simtrax counts files from 0. It has no way to say that code has no source, so that gets line 0."""
    files = list(dict.fromkeys(position.file for _, position in image.lines if position))
    for number, file in enumerate(files):
        yield '\t.file\t{} "{}"'.format(number, re.sub(r'["\\\x00-\x1f]', "?", file))
    last = ""
    for address, instruction in enumerate(instructions):
        position = image.position_at(address)
        place = f"{files.index(position.file)} {position.line}" if position else "0 0"
        if place != last:
            yield f"\t.loc\t{place} 0"
        yield instruction
        last = place


def function_tree(image: Image, start: int) -> Iterator[str]:
    """`start` is where the program's data ends."""
    functions = _functions(image)
    calls = list(functions)
    for call in calls:
        calls += call.inlined.values()
    size = _HEADER_BYTES + _UNIT_BYTES + _CALL_BYTES * len(calls)
    tables: list[int] = []  # of words

    def described(call: _Call, code: int) -> Iterator[str]:
        name = encode_text(call.name)
        yield f"\t.byte\t{code}"
        for words in (unpack_words(name.ljust(align_up(len(name) + 1, 4), b"\0")), [*call.bounds, 0, 0]):
            yield f"\t.4byte\t{start + size + 4 * len(tables)}"
            tables.extend(words)
        for inner in call.inlined.values():
            yield from described(inner, _INLINED)
        yield "\t.byte\t0"

    yield from (
        "\t.section\t.debug_info",
        f"\t.4byte\t{size - 4}",
        "\t.2byte\t4",
        "\t.4byte\t0",
        "\t.byte\t4",
    )
    yield from (f"\t.byte\t{_UNIT}", "\t.4byte\t0", f"\t.4byte\t{len(image.code)}")
    for function in functions:
        yield from described(function, _FUNCTION)
    yield from ("\t.byte\t0", "\t.section\t.debug_ranges")
    yield from (f"\t.4byte\t{signed(word)}" for word in tables)
    yield "\t.section\t.debug_abbrev"
    yield from (f"\t.byte\t{byte}" for byte in _ABBREVIATIONS)
    yield "\t.text"


def _functions(image: Image) -> list[_Call]:
    """The profile's root must be called `main`, and it takes the start-up code as its own."""
    symbols = [each for each in image.functions() if each.address]
    inlined = [call.function for _, position in image.lines if position for call in position.inlined]
    readable = demangle([*(each.name for each in symbols), *inlined])
    has_main = any(each.name == "main" for each in symbols)
    functions = []
    for symbol in symbols:
        is_entry = symbol.name in ENTRIES and not has_main
        functions.append(_Call("main" if is_entry else plain_name(readable[symbol.name])))
        for address in range(symbol.address, symbol.address + symbol.size):
            position, call = image.position_at(address), functions[-1]
            call.cover(address)
            for name, _ in reversed(position.inlined if position else ()):
                call = call.inlined.setdefault(name, _Call(plain_name(readable[name])))
                call.cover(address)
    return functions
