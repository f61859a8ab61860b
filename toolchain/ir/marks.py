"""Under -g, marks say where the code of a source line starts, and what each variable is there.

A mark sits before an instruction, as LLVM's debug records do, but is no instruction and no user of its
values, so passes do not see it. Each is complete, like a JIT compiler's frame state. Losing one therefore
loses a place to stop at, and cannot make another wrong. `edit/marks.py` keeps them true through edits.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

from attrs import define, field

from toolchain.ir import ops
from toolchain.ir.types import MAX_INTEGER_BITS, PTR, Type, integer
from toolchain.ir.values import Undef, Value, undef
from toolchain.support.source import Position

# The two formulas that are no operation of the IR.
AT = "at"  # the object in memory at an address
JOIN = "join"  # the bytes of its parts, lowest first, as far as its type reaches

# The operations that a debugger can do again, with the number of their operands.
REPEATABLE = {
    op.name: 1 if op.shape == "cast" else 2
    for op in (
        ops.ADD, ops.SUB, ops.MUL, ops.AND, ops.OR, ops.XOR, *ops.SHIFTS, ops.PTRADD,
        ops.TRUNC, ops.ZEXT, ops.SEXT, ops.BITCAST, ops.PTRTOINT, ops.INTTOPTR,
    )
}  # fmt: skip

ANY_MEMORY = undef(PTR)


@define(eq=False, repr=False)
class Formula:
    """A value that no instruction makes. It never changes, so marks share it."""

    op: str
    type: Type
    args: tuple[Term, ...]
    weight: int = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.weight = 1 + sum(arg.weight for arg in self.args if isinstance(arg, Formula))


Term: TypeAlias = Value | Formula  # `undef` is not known
# How many inlined calls lie between a variable's function and the real one, and its number in its function.
VariableKey = tuple[int, int]
# A breakpoint stops at "line". A step also stops at "again", where control comes back to a line, as to the
# end of a `for`. With "within" a line goes on, in another block or after a call.
Kind = Literal["line", "again", "within"]


@define(eq=False, repr=False)
class Mark:
    kind: Kind
    position: Position
    values: Mapping[VariableKey, Term]  # a variable that is left out is not known
    stale: tuple[Value, ...] = ()  # the objects whose memory lags behind the source here


def formula(op: str, type_: Type, args: tuple[Term, ...]) -> Term:
    """Or `undef`, if too little is known."""
    unknown = [type(arg) is Undef for arg in args]
    if all(unknown) if op == JOIN else any(unknown):
        return undef(type_)
    return args[0] if op == JOIN and args[0].type is type_ else Formula(op, type_, args)


def joined(pieces: Iterable[tuple[int, Term]]) -> Term:
    """Each comes with its offset, in order. What the widest integer cannot hold is left out."""
    parts: list[Term] = []
    end = 0
    for offset, term in pieces:
        if 8 * (offset + term.type.size) <= MAX_INTEGER_BITS:
            parts += [undef(integer(8 * (offset - end))), term] if offset > end else [term]
            end = offset + term.type.size
    return parts[0] if len(parts) == 1 else formula(JOIN, integer(8 * end or 8), tuple(parts))


def is_equal(one: Term | None, other: Term) -> bool:
    if one is other or not (isinstance(one, Formula) and isinstance(other, Formula)):
        return one is other
    is_alike = (one.op, one.type, len(one.args)) == (other.op, other.type, len(other.args))
    return is_alike and all(map(is_equal, one.args, other.args))


def frames_in_common(one: Position, other: Position) -> int:
    """How many of the nested functions, from the outermost, are at the same line of the same call."""
    count = 0
    for own, others in zip(reversed(one.inlined), reversed(other.inlined), strict=False):
        if own != others:
            break
        count += 1
    return count + (one.at_depth(count)[:2] == other.at_depth(count)[:2])


def is_same_line(one: Position, other: Position) -> bool:
    return (one.line, one.file, one.inlined) == (other.line, other.file, other.inlined)


def is_within(inner: Position, line: Position) -> bool:
    """Whether it is on that line, or in a call that was inlined there."""
    return frames_in_common(inner, line) > len(line.inlined)
