"""Source files, as far as they are still what was compiled."""

from collections.abc import Callable, Sequence

from toolchain.debug.executable import Executable
from toolchain.support.diagnostics import ToolError, printable
from toolchain.support.files import source_checksum, source_lines
from toolchain.support.source import Position

PAGE = 10


class Listing:
    def __init__(self, executable: Executable, warn: Callable[[str], object]) -> None:
        self.next: Position | None = None  # where a bare `list` starts
        self._checksums = executable.checksums
        self._warn = warn
        self._warned: set[str] = set()

    def centre_on(self, position: Position) -> None:
        self.next = Position(position.file, max(position.line - PAGE // 2, 1))

    def line(self, position: Position) -> str:
        lines = self._lines(position.file)
        if 0 < position.line <= len(lines):
            return _numbered(position.line, lines)
        return f"{position.line}\tin {printable(position.file)}"

    def page(self, last: int | None = None) -> list[str]:
        assert self.next
        file, first, *_ = self.next
        if not (lines := self._lines(file)):
            raise ToolError(f"{file}: No such file or directory.")
        if first > len(lines):
            raise ToolError(f'Line number {first} out of range; "{file}" has {len(lines)} lines.')
        end = min(first + PAGE - 1 if last is None else last, len(lines)) + 1
        self.next = Position(file, max(end, first))
        return [_numbered(number, lines) for number in range(first, end)]

    def _lines(self, file: str) -> Sequence[str]:
        lines = source_lines(file)
        checksum = self._checksums.get(file)
        if file not in self._warned and not (lines and checksum in (None, 0, source_checksum(file))):
            self._warned.add(file)
            self._warn(f"{file} has changed since it was compiled" if lines else f"{file} cannot be read")
        return lines[:-1] if lines and not lines[-1] else lines


def _numbered(number: int, lines: Sequence[str]) -> str:
    return "\t".join([str(number), *map(printable, lines[number - 1].split("\t"))])
