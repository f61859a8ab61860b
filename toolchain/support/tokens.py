"""Tokens, and the files and macro calls that they remember coming from."""

import re
from bisect import bisect_right

from attrs import define, field

from toolchain.support.source import Position


@define(eq=False, repr=False)
class Source:
    """One inclusion of a file. Lines and columns are worked out only when someone asks."""

    name: str
    text: str
    included_at: "Token | None" = None
    is_system: bool = False
    # Offsets count the text as the lexer sees it, with continued lines joined.
    # Each entry is such an offset, and how many characters were dropped before it.
    splices: list[tuple[int, int]] = field(init=False, factory=list)
    _lines: list[str] = field(init=False, factory=list)  # shared by the messages that quote them
    _line_starts: list[int] = field(init=False, factory=list)
    # Each entry is a first line, its new number, and the new name.
    _renumbered: list[tuple[int, int, str]] = field(init=False, factory=list)

    def locate(self, offset: int) -> tuple[int, int]:
        """The real line and column of an offset, whatever `#line` has said."""
        if self.splices and (index := bisect_right(self.splices, offset, key=lambda splice: splice[0])):
            offset += self.splices[index - 1][1]
        if not self._line_starts:
            self._line_starts = [0, *(match.end() for match in re.finditer("\n", self.text))]
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def position(self, offset: int) -> Position:
        line, column = self.locate(offset)
        if self._renumbered and (index := bisect_right(self._renumbered, line, key=lambda row: row[0])):
            first, number, name = self._renumbered[index - 1]
            return Position(name, number + line - first, column)
        return Position(self.name, line, column)

    def line_at(self, offset: int) -> str:
        line, _ = self.locate(offset)
        self._lines = self._lines or self.text.split("\n")
        return self._lines[line - 1]

    def renumber_after(self, offset: int, number: int, name: str) -> None:
        """Obey a `#line` directive that ends at `offset`."""
        self._renumbered.append((self.locate(offset)[0] + 1, number, name))


@define(eq=False, repr=False)
class Token:
    """`kind` is "identifier", "number", "character", "string", or a punctuator's usual spelling.

    The parser gives each keyword its usual spelling as its kind: "inline" for `__inline__`.
    A token from a macro's body is spelt in the definition, and `expanded_from` is the name in the call.
    """

    kind: str
    text: str
    source: Source
    offset: int
    spaced: bool = False  # white space comes before it
    expanded_from: "Token | None" = None

    def __repr__(self) -> str:
        return f"<{self.text}>"

    def with_text(self, kind: str, text: str) -> "Token":
        """Another token in the same place."""
        return Token(kind, text, self.source, self.offset, self.spaced, self.expanded_from)

    @property
    def outermost(self) -> "Token":
        """The token itself, or the name in the macro call that the user wrote to get it."""
        token = self
        while token.expanded_from:
            token = token.expanded_from
        return token

    @property
    def position(self) -> Position:
        """The place for line tables and `__LINE__`: outside every macro."""
        token = self.outermost
        return token.source.position(token.offset)
