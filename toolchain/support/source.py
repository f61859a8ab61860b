"""Places in source files."""

from typing import NamedTuple


class InlinedCall(NamedTuple):
    function: str  # the one that was called
    site: "Position"  # which has no inlined calls of its own


class Position(NamedTuple):
    """Lines and columns count from 1; 0 means that one is not known."""

    file: str
    line: int = 0
    column: int = 0
    inlined: tuple[InlinedCall, ...] = ()  # the calls that brought this code here, innermost first

    def __str__(self) -> str:
        return ":".join([self.file, *(str(n) for n in (self.line, self.column) if n)])
