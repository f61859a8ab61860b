"""Places in source files."""

from typing import NamedTuple

PrefixMap = tuple[tuple[str, str], ...]  # the starts of paths, and what to record in their place
MOST_INLINED_CALLS = 32  # that a position records


class InlinedCall(NamedTuple):
    function: str  # the one that was called
    site: "Position"  # which has no inlined calls of its own


class Position(NamedTuple):
    """Lines and columns count from 1; 0 means that one is not known."""

    file: str
    line: int = 0
    column: int = 0
    inlined: tuple[InlinedCall, ...] = ()  # the calls that brought this code here, innermost first

    def at_depth(self, depth: int) -> "Position":
        """Where the function is that lies so many inlined calls inside the real one."""
        if depth >= len(self.inlined):
            return self
        return self.inlined[~depth].site._replace(inlined=self.inlined[len(self.inlined) - depth :])

    def __str__(self) -> str:
        return ":".join([self.file, *(str(n) for n in (self.line, self.column) if n)])


def abridged(calls: tuple[InlinedCall, ...]) -> tuple[InlinedCall, ...]:
    """Past the limit, one call of "..." at the outermost site stands for the rest."""
    if len(calls) <= MOST_INLINED_CALLS:
        return calls
    return (*calls[: MOST_INLINED_CALLS - 1], InlinedCall("...", calls[-1].site))


def remapped(path: str, prefixes: PrefixMap) -> str:
    """As in gcc, the last prefix that fits is replaced."""
    for old, new in reversed(prefixes):
        if path.startswith(old):
            return new + path.removeprefix(old)
    return path
