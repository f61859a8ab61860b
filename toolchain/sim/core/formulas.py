"""Writes the formulas of meanings.py as Python, for the interpreter's handlers and for the translator."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import cache

from attrs import frozen

from toolchain.support import floats

WORD = 0xFFFFFFFF
SIGN = 0x80000000
SOURCE_NAMES = "abcdefghijklmnop"

Bounds = tuple[int, int]  # the least and the greatest value of an integer

# The functions that a formula may call. An argument may be computed more than once.
# translate/native/runtime/machine.h has the same in C.
_FUNCTIONS = {
    "signed": "{0} if {0} < 0x80000000 else {0} - 0x100000000",
    # Where the signs differ, the unsigned order is reversed. Flipping the sign bits would be slower.
    "signed_less": "{0} < {1} if {0} ^ {1} < 0x80000000 else {0} > {1}",
    "truncate": "int({0})",  # of a float that is in the range of a signed word
    "quotient": "int({0} / {1})",  # of signed words, for which a double is exact enough
    "popcount": "{0}.bit_count()",
    # CPython exchanges the operands of a sum or a product, until it has run them a few times.
    "add": "{0} + {1} if {0} == {0} else {0}",
    "multiply": "{0} * {1} if {0} == {0} else {0}",
    "subtract": "{0} - {1}",
    "divide": "{0} / {1} if {1} else divide({0}, {1})",
    "sqrt": "sqrt({0}) if {0} >= 0.0 else square_root({0})",
    "inverse_sqrt": "inverse_sqrt({0})",  # rounded to single precision before it is inverted
}
_MONOTONIC: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
}
_LONGEST_SHIFT = 64


def exact(formula: str, names: Mapping[str, str]) -> str:
    """The formula as Python, with `names` for its variables."""
    return _template(formula).format_map(names)


def wrapped(formula: str, names: Mapping[str, str]) -> str:
    """The same for an integer, cut to 32 bits."""
    overflow = overflow_of(formula)
    text = exact(formula, names)
    return f"({text}) & {WORD}" if overflow.down or overflow.up else text


@frozen
class Overflow:
    """The ways in which an integer can leave the range of an unsigned word."""

    down: bool
    up: bool


@cache
def overflow_of(formula: str) -> Overflow:
    least, greatest = _bounds(ast.parse(formula, mode="eval").body)
    return Overflow(down=least < 0, up=greatest > WORD)


def namespace() -> dict[str, object]:
    """The globals that the Python needs."""
    single = memoryview(bytearray(4)).cast("f")

    def inverse_sqrt(value: float) -> float:
        single[0] = math.sqrt(value) if value >= 0.0 else floats.square_root(value)
        return 1.0 / single[0] if value else floats.divide(1.0, value)

    return {
        "sqrt": math.sqrt,
        "divide": floats.divide,
        "square_root": floats.square_root,
        "inverse_sqrt": inverse_sqrt,
    }


class _Expander(ast.NodeTransformer):
    """Puts each variable in braces, and each function's text in place of its call."""

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return ast.Name(f"{{{node.id}}}")

    def visit_Call(self, node: ast.Call) -> ast.Name:
        arguments = [f"({ast.unparse(self.visit(argument))})" for argument in node.args]
        text = _FUNCTIONS[ast.unparse(node.func)].format(*arguments)
        return ast.Name(f"({text})")


@cache
def _template(formula: str) -> str:
    return ast.unparse(_Expander().visit(ast.parse(formula, mode="eval")))


def _bounds(node: ast.expr) -> Bounds:
    match node:
        case ast.Constant(value=int(value)):
            return value, value
        case ast.Name():
            return 0, WORD
        case ast.Call(func=ast.Name(id="signed" | "truncate" | "quotient" | "popcount")):
            return -SIGN, SIGN - 1
        case ast.IfExp(body=chosen, orelse=other):
            ends = (*_bounds(chosen), *_bounds(other))
            return min(ends), max(ends)
        case ast.UnaryOp(op=ast.USub() | ast.Invert(), operand=operand):
            least, greatest = _bounds(operand)
            return -greatest - 1, -least
        case ast.BinOp(left=left, op=op, right=right):
            return _binary_bounds(type(op), _bounds(left), _bounds(right))
    raise ValueError(f"'{ast.unparse(node)}' is no integer that a formula can have")


def _binary_bounds(op: type[ast.operator], left: Bounds, right: Bounds) -> Bounds:
    if op in (ast.LShift, ast.RShift) and not 0 <= right[0] <= right[1] < _LONGEST_SHIFT:
        raise ValueError("a formula must mask the count of a shift")
    if op in _MONOTONIC:
        corners = [_MONOTONIC[op](x, y) for x in left for y in right]
        return min(corners), max(corners)
    if op not in (ast.BitAnd, ast.BitOr, ast.BitXor):
        raise ValueError(f"a formula cannot apply {op.__name__} to integers")
    masks = [greatest for least, greatest in (left, right) if least >= 0]
    if op is ast.BitAnd and masks:
        return 0, min(masks)
    limit = 1 << max(end.bit_length() for end in (*left, *right))
    return (0 if len(masks) == 2 else -limit), limit - 1
