"""Evaluates the DWARF expressions that say where a variable is."""

import operator
from collections.abc import Callable

from toolchain.debug.frames import Activation
from toolchain.debug.marks import Marks
from toolchain.debug.values import UNKNOWN, Piece
from toolchain.objects.dwarf_info import operations_in
from toolchain.support.debug_entries import Entry, Ranges
from toolchain.support.diagnostics import ToolError
from toolchain.support.integers import signed, wrap

_BINARY: dict[str, Callable[[int, int], int]] = {
    "plus": operator.add, "minus": operator.sub, "mul": operator.mul,
    "and": operator.and_, "or": operator.or_, "xor": operator.xor,
    "shl": lambda a, b: a << b % 32, "shr": lambda a, b: a >> b % 32,
    "shra": lambda a, b: signed(a) >> b % 32,
}  # fmt: skip


def locate(variable: Entry, size: int, activation: Activation | None, marks: Marks) -> list[Piece]:
    location = variable.attributes.get("location")
    is_static = isinstance(location, bytes)
    if isinstance(location, Ranges) and activation:
        location = next((each for addresses, each in location.rows if activation.site in addresses), None)
    try:
        pieces = _evaluate(location if isinstance(location, bytes) else b"", size, activation)
    except (ValueError, LookupError):
        raise ToolError(f"The debugging information for '{variable.name}' is damaged.") from None
    if activation and "APPLE_optimized" in variable.attributes and pieces[0].space == "local":
        # A local's own frame has been allowed for, and its callers cannot have stored to it.
        points = activation.points if is_static else activation.points[activation.depth + 1 :]
        if marks.is_stale(pieces[0].address if is_static else None, points):
            return [UNKNOWN._replace(size=size)]
    return pieces


def bound(expression: bytes, activation: Activation) -> int | None:
    """Of a variable-length array. Before the program runs, any will do to check an expression."""
    try:
        found = _evaluate(expression, 0, activation)[0]
    except (ValueError, LookupError):
        return None
    return found.address if found.space == "local" else None if activation.thread else 1


def _evaluate(expression: bytes, size: int, activation: Activation | None) -> list[Piece]:
    pieces: list[Piece] = []
    stack: list[int | None] = []  # None is not known
    place: Piece | None = None  # unless it is in memory, at the address on the stack
    left = size

    def end_piece(length: int) -> None:
        nonlocal place, left
        address = stack.pop() if stack else None
        found = place or (UNKNOWN if address is None else Piece("local", address, 0))
        if found.space in ("register", "constant") and length > (len(found.data) or found.size):
            raise ValueError
        if left > 0 or not pieces:
            pieces.append(found._replace(size=min(length, left)))
        place, left = None, left - length

    for name, numbers, block in operations_in(expression):
        if name == "piece":
            end_piece(numbers[0])
        elif name == "regx":
            place = (activation.registers if activation else {}).get(numbers[0], UNKNOWN)
        elif name == "implicit_value":
            place = Piece("constant", 0, 0, block)
        elif name == "stack_value":
            value = stack.pop()
            place = UNKNOWN if value is None else Piece("constant", 0, 0, value.to_bytes(4, "little"))
        else:
            value = _computed(name, numbers, stack, activation)
            stack.append(None if value is None else wrap(value))
    if left > 0 or not pieces:
        end_piece(left)
    return pieces


def _computed(
    name: str, numbers: list[int], stack: list[int | None], activation: Activation | None
) -> int | None:
    if name in ("addr", "consts"):
        return numbers[0]
    if name in _BINARY:
        right, left = stack.pop(), stack.pop()
        return None if left is None or right is None else _BINARY[name](left, right)
    if name == "deref":
        address = stack.pop()
        return activation.word(Piece("local", address, 4)) if activation and address is not None else None
    if name == "plus_uconst":
        base = stack.pop()
    elif name == "fbreg":
        base = activation.base if activation else None
    elif name == "bregx":
        base = activation.word(activation.registers.get(numbers[0], UNKNOWN)) if activation else None
    else:
        raise ValueError
    return None if base is None else base + numbers[-1]
