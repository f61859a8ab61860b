"""The words of assembly text: reading a line as tokens."""

import re
from typing import NamedTuple

from toolchain.support.files import encode_text

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_CHARACTER = r"'(?:[^'\\\n]|\\\w{1,3}|\\.)'"
_TOKEN = rf"""\s*+(?:
    (?P<comment>\#|//|$)
  | (?P<float>(?:\d+\.\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.$])|\d+[eE][-+]?\d+)
  | (?P<number>\d\w*)
  | (?P<name>[\w.$]+)
  | (?P<string>{_STRING})
  | (?P<character>{_CHARACTER})
  | (?P<mark><<|>>|.))"""
_ESCAPE = rb"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]{1,2})|(.))"
_ESCAPES = dict(zip(b"abfnrtve", b"\a\b\f\n\r\t\v\x1b", strict=True))


class AssemblyError(Exception):
    """A fault in the line being read. The column counts from 1, and is 0 where the statement is meant."""

    def __init__(self, message: str, column: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.column = column


class Token(NamedTuple):
    kind: str  # a group's name in _TOKEN, or "end"
    text: str
    column: int

    def error(self, expected: str) -> AssemblyError:
        found = (
            "the end of the line"
            if self.kind == "end"
            else f"'{self.text[:40].encode('unicode_escape').decode()}'"
        )
        if self.text == '"':
            found = "a string with no closing quote"
        return AssemblyError(f"expected {expected}, found {found}", self.column)


class Tokens:
    """A cursor over one line. A `;` ends a statement, as the end of the line does."""

    def __init__(self, line: str) -> None:
        self._tokens: list[Token] = []
        for match in re.finditer(_TOKEN, line, re.VERBOSE):
            kind = str(match.lastgroup)
            ends = kind == "comment" or match[kind] == ";"
            self._tokens.append(Token("end" if ends else kind, match[kind], match.start(kind) + 1))
            if kind == "comment":
                break
        self._index = 0
        self.current = self._tokens[0]

    @property
    def at_end(self) -> bool:
        return self.current.kind == "end"

    @property
    def following(self) -> Token:
        return self._tokens[self._index + (not self.at_end)]

    def take(self) -> Token:
        token = self.current
        if token.kind != "end":
            self._index += 1
            self.current = self._tokens[self._index]
        return token

    def accept(self, mark: str) -> bool:
        return self.current.text == mark and bool(self.take())

    def expect(self, mark: str) -> None:
        if not self.accept(mark):
            raise self.current.error(f"'{mark}'")

    def skip_statement(self) -> None:
        while not self.at_end:
            self.take()

    def next_statement(self) -> bool:
        """Finish this statement, and say whether another follows it."""
        if not self.at_end:
            raise self.current.error("the end of the statement")
        if self.current.text != ";":
            return False
        self._index += 1
        self.current = self._tokens[self._index]
        return True

    def string(self) -> bytes:
        if self.current.kind != "string":
            raise self.current.error("a string")
        return unescape(self.take().text)

    def text(self) -> str:
        """A string that names something."""
        column = self.current.column
        if 0 in (data := self.string()):
            raise AssemblyError("a name cannot hold a zero byte", column)
        return data.decode("utf-8", "surrogateescape")

    def name(self) -> str:
        if self.current.kind == "name":
            return self.take().text
        if self.current.kind != "string" or self.current.text == '""':
            raise self.current.error("a name")
        return self.text()


def without_block_comments(text: str) -> str:
    """Blanks out `/* */` comments, and keeps every line and column where it was."""
    if "/*" not in text:
        return text

    def blank(match: re.Match[str]) -> str:
        return re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0]

    return re.sub(rf'{_CHARACTER}|{_STRING}|(?:"|#|//)[^\n]*|/\*(?s:.*?)(?:(\*/)|\Z)', blank, text)


def unescape(quoted: str) -> bytes:
    def byte(match: re.Match[bytes]) -> bytes:
        octal, hexadecimal, letter = match.groups()
        if letter:
            return bytes([_ESCAPES.get(letter[0], letter[0])])
        return bytes([int(octal, 8) & 255 if octal else int(hexadecimal, 16)])

    return re.sub(_ESCAPE, byte, encode_text(quoted[1:-1]))
