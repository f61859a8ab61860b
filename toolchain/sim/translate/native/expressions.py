"""Writes the formulas of meanings.py as C.

Integers are computed in 64 bits, which is exact as far as a result can show. Floats are computed in single
precision, which gives what rounding a double would.
"""

import ast
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.LShift: "<<", ast.RShift: ">>",
    ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.USub: "-", ast.Invert: "~", ast.Not: "!",
    ast.And: "&&", ast.Or: "||",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip


def expression(formula: str, names: Mapping[str, str]) -> str:
    """`names` gives its variables, each a `float` or an `i64`."""
    return _template(formula).format_map(names)


@cache
def _template(formula: str) -> str:
    return _written(ast.parse(formula, mode="eval").body)


def _written(node: ast.expr) -> str:
    match node:
        case ast.Constant(value=int(value)):
            return f"{value}ll"
        case ast.Constant(value=float(value)):
            return f"{value!r}f"
        case ast.Name(id=name):
            return f"{{{name}}}"
        case ast.Call(func=ast.Name(id=function), args=arguments):  # a macro of machine.h
            return f"{function.upper()}({', '.join(map(_written, arguments))})"
        case ast.IfExp(test=condition, body=chosen, orelse=other):
            return f"({_written(condition)} ? {_written(chosen)} : {_written(other)})"
        case ast.UnaryOp(op=operator, operand=operand):
            return f"({_OPERATORS[type(operator)]}{_written(operand)})"
        case ast.BinOp(left=left, op=operator, right=right):
            return _joined(operator, left, right)
        case ast.BoolOp(op=operator, values=operands):
            return _joined(operator, *operands)
        case ast.Compare(left=first, ops=operators, comparators=others):
            pairs = zip(operators, pairwise([first, *others]), strict=True)
            return f"({' && '.join(_joined(operator, *pair) for operator, pair in pairs)})"
    raise ValueError(f"a formula cannot have '{ast.unparse(node)}'")


def _joined(operator: ast.AST, *operands: ast.expr) -> str:
    return f"({f' {_OPERATORS[type(operator)]} '.join(map(_written, operands))})"
