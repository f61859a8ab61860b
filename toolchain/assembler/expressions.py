"""Expressions, with the GNU assembler's operators. They wait in postfix order for their labels."""

import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple

from toolchain.assembler.syntax import AssemblyError, Token, Tokens, unescape
from toolchain.support import integers


class Operator(NamedTuple):
    mark: str
    precedence: int
    unary: bool = False


Term = int | str | Operator  # a string is a symbol's name
Expression = list[Term]


def _ranked(*levels: str) -> dict[str, Operator]:
    return {mark: Operator(mark, rank) for rank, marks in enumerate(levels, 1) for mark in marks.split()}


_ASSEMBLER_OPERATORS = _ranked("+ -", "| & ^", "* / % << >>")
C_OPERATORS = _ranked("|", "^", "&", "<< >>", "+ -", "* / %")  # as ld has them
_UNARY = {mark: Operator(mark, 7, unary=True) for mark in "+-~"}
_OPEN = Operator("(", 0)
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "&": operator.and_,
    "^": operator.xor,
    "*": operator.mul,
    "/": integers.divide,
    "%": integers.remainder,
    "<<": operator.lshift,
    ">>": operator.rshift,
}
_BITS = 64


class Value(NamedTuple):
    """A number plus and minus addresses that only the linker knows, each named by a symbol."""

    number: int
    added: tuple[str, ...] = ()
    subtracted: tuple[str, ...] = ()

    @property
    def is_number(self) -> bool:
        return not self.added and not self.subtracted


def parse_expression(
    tokens: Tokens,
    operand: Callable[[Tokens], int | str],
    operators: Mapping[str, Operator] = _ASSEMBLER_OPERATORS,
) -> Expression:
    """Reads as far as the expression goes. `operand` reads a number or a name."""
    output: Expression = []
    waiting: list[Operator] = []
    depth = 0
    while True:
        while tokens.current.text in _UNARY or tokens.current.text == "(":
            waiting.append(_UNARY.get(tokens.take().text, _OPEN))
            depth += waiting[-1] is _OPEN
        output.append(operand(tokens))
        while depth and tokens.accept(")"):
            while (last := waiting.pop()) is not _OPEN:
                output.append(last)
            depth -= 1
        if not (binary := operators.get(tokens.current.text)):
            break
        tokens.take()
        while waiting and waiting[-1].precedence >= binary.precedence:
            output.append(waiting.pop())
        waiting.append(binary)
    if depth:
        raise tokens.current.error("')'")
    return [*output, *reversed(waiting)]


def integer_of(token: Token, octal: bool) -> int:
    """With `octal`, a leading zero means base 8."""
    text = token.text
    if token.kind == "character":
        return int.from_bytes(unescape(text), "little")
    try:
        if token.kind != "number" or len(text) > 2 * _BITS:
            raise ValueError
        return int(text, 8 if octal and text[0] == "0" else 10) if text.isdigit() else int(text, 0)
    except ValueError:
        raise token.error("an integer or a symbol") from None


def evaluate(
    expression: Expression, value_of: Callable[[str], Value], distance: Callable[[str, str], int | None]
) -> Value:
    """`distance` gives one symbol's address minus another's, where that is known without linking."""
    stack: list[Value] = []
    for term in expression:
        if isinstance(term, int):
            stack.append(Value(term))
        elif isinstance(term, str):
            stack.append(value_of(term))
        else:
            right = stack.pop()
            left = Value(-1 if term.mark == "~" else 0) if term.unary else stack.pop()
            if term.mark == "+":
                stack.append(_sum(left, right, distance))
            elif term.mark == "-":
                stack.append(_sum(left, Value(-right.number, right.subtracted, right.added), distance))
            else:
                stack.append(_arithmetic("^" if term.unary else term.mark, left, right))
    return stack[0]


def _sum(left: Value, right: Value, distance: Callable[[str, str], int | None]) -> Value:
    number = left.number + right.number
    added, subtracted = [*left.added, *right.added], []
    for lower in left.subtracted + right.subtracted:
        for upper in added:
            if (gap := distance(upper, lower)) is not None:
                number += gap
                added.remove(upper)
                break
        else:
            subtracted.append(lower)
    if len(added) + len(subtracted) > 8:
        raise AssemblyError("the expression is past the limit of 8 addresses")
    return Value(number, tuple(added), tuple(subtracted))


def _arithmetic(mark: str, left: Value, right: Value) -> Value:
    if names := left.added + left.subtracted + right.added + right.subtracted:
        raise AssemblyError(
            f"cannot apply '{mark}' to the address of '{names[0]}', which only the linker knows"
        )
    if mark in "/%" and not right.number:
        raise AssemblyError("division by zero")
    if mark in ("<<", ">>") and not 0 <= right.number < _BITS:
        raise AssemblyError(f"a shift count must be from 0 to {_BITS - 1}")
    return Value(integers.signed(_ARITHMETIC[mark](left.number, right.number), _BITS))


def fitted(number: int, size: int) -> int:
    """The bits of a number, signed or not, that must fit in `size` bytes."""
    bits = 8 * size
    if not -(1 << bits - 1) <= number < 1 << bits:
        raise AssemblyError(f"the value {number} does not fit in {bits} bits")
    return integers.wrap(number, bits)
