"""Cuts LLVM's text form into words, to be read in any order: a use may come before its definition."""

import re
from bisect import bisect_right

from toolchain.support.source import Position

_TOKEN = r""";.*|/\*.*?(?:\*/|$)|[%@$!c]?"[^"]*":?|[%@$!#^]?[-+\w.$\\]+:?|\S"""
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LONGEST_NUMBER = 1300  # digits; enough for the widest integer
_LARGEST_ALIGNMENT = 1 << 16

END = ""


class ReadError(Exception):
    """A fault in the text. The reader adds the place where the scanner stands."""


def unsupported(construct: str) -> ReadError:
    return ReadError(f"{construct} is not supported")


class Scanner:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.tokens: list[str] = []
        self.index = 0
        self._lines = text.split("\n")
        self._line_starts = []
        find_all = re.compile(_TOKEN).findall
        for line in self._lines:
            self._line_starts.append(len(self.tokens))
            words = find_all(line)
            if "/*" in line:
                words = [word for word in words if not word.startswith("/*")]
            self.tokens += words[:-1] if words and words[-1][0] == ";" else words
        self.tokens += (END, END)

    @property
    def token(self) -> str:
        return self.tokens[self.index]

    @property
    def following(self) -> str:
        return self.tokens[self.index + 1]

    def take(self) -> str:
        token = self.tokens[self.index]
        if token == END:
            raise ReadError("unexpected end of file")
        self.index += 1
        return token

    def accept(self, token: str) -> bool:
        found = self.tokens[self.index] == token
        self.index += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(f"'{token}'")

    def unexpected(self, wanted: str) -> ReadError:
        return ReadError(f"expected {wanted}, found '{self.take()[:80]}'")

    def integer(self) -> int:
        if not re.fullmatch(f"-?[0-9]{{1,{_LONGEST_NUMBER}}}", self.token):
            raise self.unexpected("an integer")
        return int(self.take())

    def count(self) -> int:
        if self.token.startswith("-"):
            raise self.unexpected("a number that is not negative")
        return self.integer()

    def alignment(self) -> int:
        align = self.count()
        if align.bit_count() != 1 or align > _LARGEST_ALIGNMENT:
            raise ReadError(f"an alignment must be a power of two, up to the limit of {_LARGEST_ALIGNMENT}")
        return align

    def goes_on(self, closer: str, is_first: bool) -> bool:
        """Step to the next item of a list with commas, or else past its end."""
        if self.accept(closer):
            return False
        if not is_first and not self.accept(","):
            raise self.unexpected(f"',' or '{closer}'")
        return True

    def skip_group(self) -> None:
        """Step over a word, or a bracket and all that it holds."""
        closers: list[str] = []
        while True:
            token = self.take()
            if token in _CLOSERS:
                closers.append(_CLOSERS[token])
            elif closers and token == closers[-1]:
                closers.pop()
            if not closers:
                return

    def end_of_line(self, index: int) -> int:
        """The index of the first token on a later line than the one at `index`."""
        line = bisect_right(self._line_starts, index)
        return self._line_starts[line] if line < len(self._line_starts) else len(self.tokens) - 2

    def place(self) -> tuple[Position, str]:
        """The line of the last token taken, and its text."""
        line = bisect_right(self._line_starts, max(self.index - 1, 0))
        return Position(self.name, line), self._lines[line - 1]


def bytes_of(token: str) -> bytes:
    """What a quoted token holds."""
    body = token[token.index('"') + 1 : -1].encode("utf-8", "surrogateescape")
    return re.sub(rb"\\([0-9a-fA-F]{2})|\\\\", lambda m: bytes([int(m[1], 16)]) if m[1] else b"\\", body)


def text_of(token: str) -> str:
    """A name or a string, without its sigil, quotes and escapes."""
    if token.endswith('"') and token.count('"') == 2:
        return bytes_of(token).decode("utf-8", "surrogateescape")
    return token[1:]


def symbol_name(token: str) -> str:
    """What the linker calls a global. A first byte of 1 only asks LLVM to leave the name alone."""
    name = text_of(token).removeprefix("\x01")
    return f".unnamed.{name}" if token[1:].isdecimal() or not name else name
