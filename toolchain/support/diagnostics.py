"""Errors, warnings and notes, in gcc's line format."""

import re
from typing import Literal, NamedTuple

from toolchain.support.source import Position

Severity = Literal["error", "warning", "note"]

_STYLES = {"error": "1;31", "warning": "1;35", "note": "1;36", "place": "1"}
_WIDEST_EXCERPT = 200
# Control characters, line separators, marks that reorder text, and bytes that are not UTF-8.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


class Diagnostic(NamedTuple):
    severity: Severity
    message: str
    position: Position | None = None
    source_line: str | None = None  # shown with a caret under the position's column
    notes: tuple["Diagnostic", ...] = ()
    width: int = 1  # how many characters to underline
    included_from: tuple[Position, ...] = ()  # innermost first

    def render(self, command: str, colour: bool = False) -> str:
        """The text for standard error. `command` stands in for a missing position."""

        def paint(text: str, style: str) -> str:
            return f"\x1b[{_STYLES[style]}m{text}\x1b[m" if colour else text

        lines = []
        if self.included_from:
            includers = [printable(str(place._replace(column=0))) for place in self.included_from]
            chain = f",\n{'from':>21} ".join(includers)
            lines.append(f"In file included from {chain}:")
        place = paint(printable(f"{self.position or command}:"), "place")
        lines.append(f"{place} {paint(f'{self.severity}:', self.severity)} {printable(self.message)}")
        if self.position and self.source_line is not None:
            before, marked, after = _excerpt(self.source_line, self.position.column, self.width)
            lines.append(f"{self.position.line:5} | {before}{marked}{after}")
            if self.position.column:
                caret = paint("^".ljust(len(marked), "~"), self.severity)
                lines.append(f"{'':{max(5, len(str(self.position.line)))}} | {'':{len(before)}}{caret}")
        return "\n".join([*lines, *(note.render(command, colour) for note in self.notes)])


def printable(text: str) -> str:
    """Text with its control characters escaped, so that no name can break a line or command a terminal."""
    return text if text.isprintable() else re.sub(_UNSAFE, _escape, text)


def _escape(match: re.Match[str]) -> str:
    return ascii(match[0])[1:-1].replace("\\udc", "\\x")


def _excerpt(line: str, column: int, width: int) -> tuple[str, str, str]:
    """The line before, under and after the caret: safe for a terminal, and cut short if it is very long."""
    start = max(column - 1, 0)
    end = start + min(width, _WIDEST_EXCERPT)
    margin = _WIDEST_EXCERPT // 4 if len(line) > _WIDEST_EXCERPT else _WIDEST_EXCERPT
    before = line[:start] if start <= margin else "..." + line[start - margin : start]
    after = line[end:] if len(line) - end <= margin else line[end : end + margin] + "..."
    return _same_width(before.expandtabs()), _same_width(line[start:end]), _same_width(after)


def _same_width(text: str) -> str:
    return "".join(each if each.isprintable() else " " if each.isspace() else "?" for each in text)


class ToolError(Exception):
    """A refusal of the user's input. Any other exception is our own bug."""

    def __init__(
        self,
        message: str,
        position: Position | None = None,
        source_line: str | None = None,
        notes: tuple[Diagnostic, ...] = (),
    ) -> None:
        super().__init__(f"{position}: {message}" if position else message)
        self.diagnostics = [Diagnostic("error", message, position, source_line, notes)]

    @classmethod
    def of(cls, diagnostics: list[Diagnostic]) -> "ToolError":
        """One refusal that carries several diagnostics, of which at least one is an error."""
        first = next(each for each in diagnostics if each.severity == "error")
        error = ToolError(first.message, first.position)
        error.diagnostics = diagnostics
        return error
