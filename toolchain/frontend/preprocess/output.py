"""Writes preprocessed tokens as text, for `-E`."""

from itertools import pairwise

from toolchain.frontend.preprocess.lexer import kind_of, quote
from toolchain.frontend.preprocess.macros import Macro, MacroTable
from toolchain.support.source import Position
from toolchain.support.tokens import Token

_MOST_BLANK_LINES = 8
_DEEPEST_INDENT = 80
_STARTS_ANOTHER_TOKEN = {"//", "/*", "..", "%:%"}


def render(tokens: list[Token], line_markers: bool = True) -> str:
    """Text that gives the same tokens again, on the same lines if it has `line_markers`."""
    here = tokens[-1].position
    pieces = [_marker(here)] if line_markers else []
    for position, line in _lines(tokens[:-1]):
        if line_markers:
            gap = position.line - here.line
            is_near = position.file == here.file and 0 <= gap <= _MOST_BLANK_LINES
            pieces.append("\n" * gap if is_near else _marker(position))
            here = position._replace(line=position.line + 1)
        indent = 0 if line[0].kind == "pragma" else min(position.column - 1, _DEEPEST_INDENT)
        pieces.append(" " * indent + line[0].text)
        for left, right in pairwise(line):
            pieces.append(f" {right.text}" if right.spaced or _would_join(left, right) else right.text)
        pieces.append("\n")
    return "".join(pieces)


def render_macros(macros: MacroTable) -> str:
    """The definitions in force, for `-dM`."""
    definitions = [macros.lookup(name) for name in sorted(macros)]
    return "".join(f"#define {macro.spelling()}\n" for macro in definitions if isinstance(macro, Macro))


def _lines(tokens: list[Token]) -> list[tuple[Position, list[Token]]]:
    lines: list[tuple[Position, list[Token]]] = []
    for token in tokens:
        position = token.position
        if lines and "pragma" not in (token.kind, lines[-1][1][0].kind):
            start, line = lines[-1]
            # The body of a macro whose call spans lines stays after the argument from a later line.
            is_behind = token.expanded_from is not None and position.line < start.line
            if position.file == start.file and (position.line == start.line or is_behind):
                line.append(token)
                continue
        lines.append((position, [token]))
    return lines


def _marker(position: Position) -> str:
    return f"# {position.line} {quote(position.file)}\n"


def _would_join(left: Token, right: Token) -> bool:
    if left.kind == "identifier" and right.kind in ("string", "character", "number"):
        return True
    start = left.text + right.text[0]
    return start in _STARTS_ANOTHER_TOKEN or kind_of(start) is not None
