"""The section that says, for optimised code, where lines start and where memory lags behind the source."""

import struct
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

_ROW = struct.Struct("<4I")
ALL_MEMORY = 0xFFFFFFFF


class Kind(IntEnum):
    LINE = 0  # a line starts; the number counts the inlined calls there that it has not entered
    AGAIN = 1  # likewise, where control comes back to a line
    STALE = 2  # the number is the address of a variable, or ALL_MEMORY


class Row(NamedTuple):
    kind: Kind
    start: int
    stop: int
    number: int


def write_marks(rows: Iterable[Row]) -> bytes:
    return b"".join(_ROW.pack(*row) for row in rows)


def read_marks(data: bytes) -> list[Row]:
    """Raises ValueError or struct.error if it is damaged."""
    return [Row(Kind(kind), *numbers) for kind, *numbers in _ROW.iter_unpack(data)]
