"""What the scene's text formats share: their lines, their numbers, and how one file names another."""

import os
import re
from array import array
from collections.abc import Iterator, Sequence

from toolchain.scene.model import Warn
from toolchain.support.diagnostics import Diagnostic, ToolError
from toolchain.support.files import read_text
from toolchain.support.source import Position

_MAX_WARNINGS = 10
_LARGEST_FLOAT = 3.4028235e38
_COMMENT = re.compile(r"#(?!IND|INF|QNAN|SNAN)")  # Microsoft's C library prints NaN as 1.#IND
# Exporters put '#' into names, as in "Material #25", so there it starts a comment only when it stands alone.
_COMMENT_AFTER_NAME = re.compile(r"\s#(?:\s|$)")


class TextFile:
    def __init__(self, path: str, warn: Warn) -> None:
        self.path = path
        self.line_number = 0
        self._text = read_text(path).rstrip("\x1a\0")
        self._warn = warn
        self._warnings: set[str] = set()
        if "\0" in self._text:
            self.line_number = self._text.count("\n", 0, self._text.index("\0")) + 1
            raise self.error("this is not a text file: it holds a zero byte")

    def lines(self) -> Iterator[str]:
        """Those that say something. A backslash at the end of a line continues it."""
        pieces: list[str] = []
        for number, raw in enumerate([*self._text.split("\n"), ""], 1):
            line = raw.lstrip("\ufeff").strip()  # files that were joined keep their byte-order marks
            if not pieces:
                if not line or line[0] == "#":
                    continue
                self.line_number = number
            if line.endswith("\\") and "#" not in line:
                pieces.append(line[:-1])
            else:
                if pieces:
                    line, pieces = " ".join([*pieces, line]).strip(), []
                if line and line[0] != "#":
                    yield line

    def numbers(self, words: Sequence[str]) -> tuple[float, ...]:
        """Rounded to single precision."""
        return tuple(array("f", [self._number(word) for word in words]))

    def error(self, message: str) -> ToolError:
        return ToolError(message, Position(self.path, self.line_number))

    def warn(self, message: str, line_number: int | None = None) -> None:
        if message not in self._warnings and len(self._warnings) < _MAX_WARNINGS:
            self._warnings.add(message)
            self._warn(Diagnostic("warning", message, Position(self.path, line_number or self.line_number)))

    def find(self, name: str) -> str | None:
        """A file that this one names, as Windows would find it; failing that, beside this one."""
        folder = os.path.dirname(self.path)
        parts = name.strip('"').replace("\\", "/").split("/")
        return _find_ignoring_case(folder if parts[0] else "/", parts) or _find_ignoring_case(
            folder, parts[-1:]
        )

    def _number(self, word: str) -> float:
        try:
            if abs(value := float(word)) <= _LARGEST_FLOAT and "_" not in word:
                return value
        except ValueError:
            hint = ": use '.' as the decimal point, and blanks between numbers" if "," in word else ""
            raise self.error(f"expected a number, not {quoted(word)}{hint}") from None
        raise self.error(f"{quoted(word)} is not a number that single precision can hold")


def words_of(line: str) -> list[str]:
    return (_COMMENT.split(line, maxsplit=1)[0] if "#" in line else line).split()


def name_in(line: str) -> str:
    """All that follows the keyword."""
    return " ".join(_COMMENT_AFTER_NAME.split(line, maxsplit=1)[0].split(maxsplit=1)[1:]).strip()


def quoted(text: str) -> str:
    shown = text if len(text) <= 100 else text[:100] + "..."
    return f"'{shown}'" if shown.isprintable() else ascii(shown)


def _find_ignoring_case(folder: str, parts: list[str]) -> str | None:
    path = folder
    for part in filter(None, parts):
        if not os.path.exists(os.path.join(path, part)):
            try:
                part = min(name for name in os.listdir(path or ".") if name.casefold() == part.casefold())
            except (OSError, ValueError):
                return None
        path = os.path.join(path, part)
    return os.path.normpath(path) if os.path.isfile(path) else None
