"""Initialises automatic objects."""

from collections.abc import Sequence

from toolchain.frontend.irgen import memory
from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.irgen.location import Location
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import Constant, InitialValue, StringLiteral, Zeros
from toolchain.frontend.sema.types import ArrayType

_FEWEST_TABLE_ENTRIES = 8


def initialise(
    frame: Frame,
    target: Location,
    variable: Variable,
    pieces: Sequence[InitialValue],
    may_read_itself: bool = False,
) -> None:
    """A compound literal may read itself: in a loop, `p = &(struct s){p->b, p->a}` is one object."""
    build, ctype = frame.build, variable.type
    if _is_table(variable, pieces):
        table = frame.symbols.constant(variable.name or ".literal", ctype.size, ctype.alignment, pieces)
        return memory.copy(frame, target, Location(table), ctype)
    is_early = may_read_itself and all(piece.value.type.is_scalar for piece in pieces)
    values = [frame.value(piece.value) for piece in pieces] if is_early else []
    if not _covers(pieces, ctype.size):
        memory.clear(build, target, ctype.size)
    for index, (offset, expr, bit_field) in enumerate(pieces):
        location = target.plus(build, offset)
        if bit_field:
            location = location._replace(bit_field=bit_field)
        if is_early:
            memory.store(frame, location, expr.type, values[index])
        elif isinstance(expr, Zeros):
            memory.clear(build, location, expr.type.size)
        elif isinstance(expr, StringLiteral):
            memory.copy(frame, location, frame.locate(expr), expr.type)
        else:
            frame.store(location, expr)


def _is_table(variable: Variable, pieces: Sequence[InitialValue]) -> bool:
    """An array that is mostly constants is copied from one, which the optimiser may then use in its place."""
    if not isinstance(variable.type, ArrayType) or len(pieces) < _FEWEST_TABLE_ENTRIES:
        return False
    is_dense = 2 * sum(piece.size for piece in pieces) >= variable.type.size
    return is_dense and all(isinstance(piece.value, Constant) for piece in pieces)


def _covers(pieces: Sequence[InitialValue], size: int) -> bool:
    position = 0
    for piece in pieces:
        if piece.bit_field or piece.offset > position:
            return False
        position = max(position, piece.offset + piece.value.type.size)
    return position >= size
