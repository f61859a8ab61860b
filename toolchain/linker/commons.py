"""Makes each definition as large and as aligned as the common symbols that it replaced."""

from toolchain.linker.program import Program
from toolchain.objects.object_file import COMMON, Symbol
from toolchain.support.diagnostics import ToolError


def fit_definitions(program: Program) -> None:
    for file in program.objects:
        for symbol in file.object.symbols:
            if symbol.section == COMMON:
                _fit(program, symbol, file.name)


def _fit(program: Program, common: Symbol, user: str) -> None:
    definition = program.definitions.get(common.name)
    piece = program.piece_of(definition)
    if not (definition and piece and piece.is_live) or piece.section.kind == "code":
        return
    piece.align(common.value)
    section, symbol = piece.section, definition.symbol
    if not 0 < symbol.size < common.size:
        return
    if any(each.value > symbol.value for each in piece.symbols):
        raise ToolError(
            f"'{common.name}' has {common.size} bytes in {user}, but only {symbol.size} in "
            f"{program.objects[piece.file].name}, which defines it"
        )
    piece.section = section._replace(size=max(section.size, symbol.value + common.size))
