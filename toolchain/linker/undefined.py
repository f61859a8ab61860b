"""The errors for symbols that live code wants and nothing defines."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from toolchain.linker.options import LinkOptions
from toolchain.linker.program import Piece, Program
from toolchain.linker.resolve import MAX_ERRORS
from toolchain.linker.symbols import name_at
from toolchain.objects.image import position_in
from toolchain.objects.object_file import UNDEFINED
from toolchain.support.demangle import demangle
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.source import Position
from toolchain.support.spelling import did_you_mean

_MAX_USES = 4  # shown for each symbol


class _Use(NamedTuple):
    user: str  # a function's or a variable's name, if there is one
    place: str  # the rest of the description, with `{}` for that name
    position: Position | None = None


def refuse_undefined(
    program: Program, offered: Sequence[str], options: LinkOptions, provided: Iterable[str]
) -> None:
    """`provided` are the names that the linker will define."""
    known = {*program.definitions, *provided}
    uses: dict[str, list[_Use]] = {}
    if program.entry and program.entry not in known:
        uses[program.entry] = [_Use("", "in the start-up code")]
    for defsym in options.defsyms:
        if defsym.name not in program.definitions:
            uses[defsym.base] = [_Use("", "in --defsym")]
    for piece in program.pieces():
        symbols = program.objects[piece.file].object.symbols
        for offset, index, _ in piece.section.relocations if piece.is_live else ():
            symbol = symbols[index]
            if symbol.section == UNDEFINED and symbol.binding != "weak" and symbol.name not in known:
                found = uses.setdefault(symbol.name, [])
                if len(found) < _MAX_USES and len(uses) <= MAX_ERRORS:
                    found.append(_use(program, piece, offset))
    if uses:
        raise ToolError.of(_diagnostics(program, uses, [*program.definitions, *offered]))


def _use(program: Program, piece: Piece, offset: int) -> _Use:
    file = program.objects[piece.file]
    address = offset // piece.section.unit
    what = "function '{}'" if piece.section.kind == "code" else "'{}'"
    position = position_in(piece.section.lines, address)
    user = position.inlined[0].function if position and position.inlined else name_at(piece, address)
    source = "" if position or file.object.source in ("", file.name) else f" (from {file.object.source})"
    place = f"{file.name}{source}".replace("{", "{{").replace("}", "}}")
    return _Use(user, f"in {what} of {place}" if user else f"in {place}", position)


def _diagnostics(program: Program, uses: dict[str, list[_Use]], defined: list[str]) -> list[Diagnostic]:
    shown = [name for name, found in uses.items() if found]
    readable = demangle([*shown, *defined, *(use.user for name in shown for use in uses[name])])
    diagnostics = []
    for name in shown:
        (where, position), *others = dict.fromkeys(
            (use.place.format(readable[use.user]), use.position) for use in uses[name]
        )
        notes = tuple(Diagnostic("note", f"it is also wanted {other}", at) for other, at in others)
        message = (
            f"undefined reference to '{readable[name]}' {where}{_advice(program, name, defined, readable)}"
        )
        diagnostics.append(Diagnostic("error", message, position, None, notes))
    if len(uses) > len(shown):
        diagnostics.append(Diagnostic("note", f"{len(uses) - len(shown)} more symbols are undefined"))
    return diagnostics


def _advice(program: Program, name: str, defined: list[str], readable: dict[str, str]) -> str:
    for file in program.objects:
        if any(symbol.name == name and symbol.binding == "local" for symbol in file.object.symbols):
            return f"; {file.name} defines it, but only for itself (as static, or with no .globl)"
    for other in defined:
        if other.startswith(f"_Z{len(name)}{name}") or name.startswith(f"_Z{len(other)}{other}"):
            return f"; did you mean '{readable[other]}'? C and C++ share a name only through extern \"C\""
    if name == program.entry:
        files = [file.name for file in program.objects if not file.is_member]
        searched = f"; it is not in {', '.join(files[:_MAX_USES])}{'...' * (len(files) > _MAX_USES)}"
        own = [readable[other] for other in program.definitions]
        return did_you_mean(readable[name], own) or (searched if files else "")
    return did_you_mean(readable[name], [readable[other] for other in defined])
