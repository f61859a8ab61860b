"""The image's symbol table and line table."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from toolchain.linker.layout import Layout
from toolchain.linker.program import Piece, Program
from toolchain.objects.image import ImageSymbol, Line, symbol_in
from toolchain.objects.object_file import ABSOLUTE


def output_sections(layout: Layout) -> dict[str, list[Piece]]:
    return {
        ".text": layout.code,
        ".rodata": layout.constants,
        ".data": layout.variables,
        ".bss": layout.zeros,
    }


def image_symbols(program: Program, layout: Layout) -> Iterator[ImageSymbol]:
    for section, pieces in output_sections(layout).items():
        for piece in pieces:
            yield from symbols_of(piece, section)
    for _, symbol in program.definitions.values():
        if symbol.section == ABSOLUTE:
            yield ImageSymbol(symbol.name, symbol.value, 0, "", symbol.binding)


def symbols_of(piece: Piece, section: str) -> Iterator[ImageSymbol]:
    extent = piece.section.extent
    implied = _implied_sizes(piece) if piece.section.kind == "code" else {}
    for symbol in piece.symbols:
        size = min(symbol.size or implied.get(symbol.value, 0), max(extent - symbol.value, 0))
        yield ImageSymbol(
            symbol.name, (piece.address + symbol.value) & 0xFFFFFFFF, size, section, symbol.binding
        )


def name_at(piece: Piece, offset: int) -> str:
    """The function or variable that covers an address within a section; empty if none does."""
    sized = sorted((each for each in symbols_of(piece, "") if each.size), key=ImageSymbol.order)
    symbol = symbol_in(sized, piece.address + offset)
    return symbol.name if symbol else ""


def _implied_sizes(piece: Piece) -> dict[int, int]:
    """A function written with no `.size` reaches to the next. Where none is declared, any label is one."""
    declared = [each for each in piece.symbols if each.type == "function" or each.binding != "local"]
    starts = sorted({piece.section.extent, *(each.value for each in declared or piece.symbols)})
    return {start: end - start for start, end in pairwise(starts)}


def image_lines(code: Sequence[Piece]) -> list[Line]:
    lines: list[Line] = []
    for piece in code:
        if piece.section.lines:
            for address, position in [*piece.section.lines, Line(piece.section.extent, None)]:
                if lines and lines[-1].address == piece.address + address:
                    lines.pop()
                if position or (lines and lines[-1].position):
                    lines.append(Line(piece.address + address, position))
    return lines
