"""Data sections that are named as C could name a variable. Each name's lie together, and have bounds."""

from toolchain.linker.program import Piece, Program
from toolchain.linker.resolve import Definition
from toolchain.objects.object_file import UNDEFINED, Symbol


def bound_named_sections(program: Program) -> None:
    """Define `__start_NAME` and `__stop_NAME`. If an object asks for one, keep all that lies between them."""
    by_name: dict[str, list[Piece]] = {}
    for piece in program.pieces():
        if piece.is_named_data and not program.is_whole_program(piece):
            by_name.setdefault(piece.section.name, []).append(piece)
    if not by_name:
        return
    symbols = (symbol for file in program.objects for symbol in file.object.symbols)
    wanted = {symbol.name for symbol in symbols if symbol.section == UNDEFINED} - program.definitions.keys()
    for name, pieces in by_name.items():
        start, stop = f"__start_{name}", f"__stop_{name}"
        if start in wanted or stop in wanted:
            _make_one_array(pieces)
            program.kept += pieces
        if start in wanted:
            _define(program, start, pieces[0], 0)
        if stop in wanted:
            _define(program, stop, pieces[-1], pieces[-1].section.size)


def _make_one_array(pieces: list[Piece]) -> None:
    """Constants and variables lie apart, so a mixture becomes variables."""
    pieces[0].align(max(piece.section.alignment for piece in pieces))
    if len({piece.section.kind for piece in pieces}) > 1:
        for piece in pieces:
            section = piece.section
            piece.section = section._replace(kind="data", data=section.data.ljust(section.size, b"\0"))


def _define(program: Program, name: str, piece: Piece, offset: int) -> None:
    symbol = Symbol(name, program.index_of(piece), offset, binding="global")
    program.definitions[name] = Definition(piece.file, symbol)
    piece.symbols.append(symbol)
