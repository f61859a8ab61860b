"""What the scene's text formats share: their lines, their numbers and their messages."""

import math
import os
import re
from array import array
from collections import Counter
from collections.abc import Container, Iterator, Sequence

from toolchain.scene.model import Warn
from toolchain.support.diagnostics import Diagnostic, ToolError, printable
from toolchain.support.files import read_text
from toolchain.support.source import Position

_WARNINGS_OF_A_KIND = 5
_LONGEST_QUOTATION = 200
_LARGEST_FLOAT = 3.4028235e38
_LINE = re.compile(r".*\n?")
# Microsoft's C library prints a NaN as -1.#IND00 or -nan(ind), and infinity as 1.#INF00.
_MICROSOFT_ENDING = r"(?:IND|INF|QNAN|SNAN|IO|QO|J)\d*\b"
_MICROSOFT_NUMBER = re.compile(rf"[-+]?(?:\d\.#{_MICROSOFT_ENDING}|nan\(\w*\))")
_COMMENT = re.compile(rf"(?<!\d\.)#|#(?!{_MICROSOFT_ENDING})")
_QUOTATION = re.compile("'.*'")


class TextFile:
    def __init__(self, path: str, warn: Warn, keywords: Container[str] = ()) -> None:
        self.path = path
        self.folder = os.path.dirname(path)
        self.line_number = 0
        self._text = read_text(path).rstrip("\x1a\0")
        self._keywords = keywords
        self._warn = warn
        self._warnings: set[str] = set()
        self._kinds_of_warning: Counter[str] = Counter()
        if "\0" in self._text:
            self.line_number = self._text.count("\n", 0, self._text.index("\0")) + 1
            raise self.error("this is not a text file: it holds a zero byte")

    def lines(self) -> Iterator[str]:
        """Those that say something, each joined with any that continue it."""
        pieces: list[str] = []
        for number, match in enumerate(_LINE.finditer(self._text), 1):
            line = match[0].lstrip("\ufeff").strip()  # files that were joined keep their byte-order marks
            if pieces and not self._continues(pieces[-1], line):
                yield from _joined(pieces)
                pieces = []
            if pieces:
                pieces.append(line)
            elif line and line[0] != "#":
                self.line_number = number
                if line.endswith("\\"):
                    pieces = [line]
                else:
                    yield line
        yield from _joined(pieces)

    def _continues(self, before: str, line: str) -> bool:
        """A backslash also ends a Windows folder or a name in Shift JIS, so it never swallows a statement."""
        if not before.endswith("\\") or "#" in before or not line:
            return False
        if keyword_of(line) in self._keywords:
            return False
        return before[-2:-1].isspace() or not line[0].isalpha()

    def numbers(self, words: Sequence[str]) -> tuple[float, ...]:
        """Rounded to single precision."""
        numbers = self.finite_numbers(words)
        if numbers is None:
            word = next(word for word in words if self.finite_numbers([word]) is None)
            raise self.error(f"{quoted(word)} is not a number that single precision can hold")
        return numbers

    def finite_numbers(self, words: Sequence[str]) -> tuple[float, ...] | None:
        """None if one of them is a NaN or too large."""
        values = [self._number(word) for word in words]
        return tuple(array("f", values)) if all(abs(value) <= _LARGEST_FLOAT for value in values) else None

    def _number(self, word: str) -> float:
        try:
            return float(word.replace("_", "?"))  # Python alone allows 1_000
        except ValueError:
            if _MICROSOFT_NUMBER.fullmatch(word):
                return math.nan
            hint = ": use '.' as the decimal point, and blanks between numbers" if "," in word else ""
            raise self.error(f"expected a number, not {quoted(word)}{hint}") from None

    def error(self, message: str) -> ToolError:
        return ToolError(message, Position(self.path, self.line_number))

    def warn(self, message: str, line_number: int | None = None) -> None:
        """Says each thing once, and only the first few that differ just in what they quote."""
        kind = _QUOTATION.sub("", message)
        if message in self._warnings or self._kinds_of_warning[kind] == _WARNINGS_OF_A_KIND:
            return
        self._warnings.add(message)
        self._kinds_of_warning[kind] += 1
        if self._kinds_of_warning[kind] == _WARNINGS_OF_A_KIND:
            message += " (no more like this are shown)"
        self._warn(Diagnostic("warning", message, Position(self.path, line_number or self.line_number)))


def _joined(pieces: list[str]) -> Iterator[str]:
    line = " ".join(piece.removesuffix("\\") for piece in pieces).strip()
    if len(pieces) == 1 and line and not pieces[0][-2].isspace() and not pieces[0][-2].isdigit():
        line = pieces[0]  # the backslash is part of a name
    if line and line[0] != "#":
        yield line


def keyword_of(line: str) -> str:
    return line.split(maxsplit=1)[0].partition("#")[0].lower()


def words_of(line: str) -> list[str]:
    return (_COMMENT.split(line, maxsplit=1)[0] if "#" in line else line).split()


def name_in(line: str) -> str:
    """All that follows the keyword, with any comment: see `names.readings`."""
    return "".join(line.split(maxsplit=1)[1:])


def quoted(text: str) -> str:
    return f"'{printable(text[:_LONGEST_QUOTATION])}{'...' if text[_LONGEST_QUOTATION:] else ''}'"
