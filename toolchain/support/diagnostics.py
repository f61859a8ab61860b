"""Errors, warnings and notes, in gcc's line format."""

from typing import Literal, NamedTuple

from toolchain.support.source import Position

Severity = Literal["error", "warning", "note"]


class Diagnostic(NamedTuple):
    severity: Severity
    message: str
    position: Position | None = None
    source_line: str | None = None  # shown with a caret under the position's column
    notes: tuple["Diagnostic", ...] = ()

    def render(self, command: str, colour: bool = False) -> str:
        """The text for standard error. `command` stands in for a missing position."""
        lines = [f"{self.position or command}: {self.severity}: {self.message}"]
        if self.position and self.source_line is not None:
            lines.append(f"{self.position.line:5} | {self.source_line}")
            if self.position.column:
                lines.append(f"      | {'^':>{self.position.column}}")
        return "\n".join([*lines, *(note.render(command, colour) for note in self.notes)])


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
        error = cls(first.message, first.position)
        error.diagnostics = diagnostics
        return error
