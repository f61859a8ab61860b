"""Places in source files."""

from typing import NamedTuple


class Position(NamedTuple):
    """Lines and columns count from 1; 0 means that one is not known."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join([self.file, *(str(n) for n in (self.line, self.column) if n)])
