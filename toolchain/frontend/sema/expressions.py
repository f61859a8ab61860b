"""Sends each kind of expression to its check."""

from collections.abc import Callable
from typing import Any

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import (
    assignments,
    calls,
    literals,
    operators,
    places,
    statements,
    type_operators,
)
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.typed import Expr, Invalid
from toolchain.support.reporter import CompileError


def expression(cx: Context, node: syntax.Expression) -> Expr:
    """Goes down the first operands in a loop, since `a + b + c + ...` may be of any length."""
    chain = []
    while type(node) in _AFTER_FIRST_OPERAND:
        chain.append(node)
        node = syntax.first_operand(node)
    result = _attempt(cx, node, None)
    for link in reversed(chain):
        result = _attempt(cx, link, result)
    return result


def _attempt(cx: Context, node: syntax.Expression, first: Expr | None) -> Expr:
    try:
        return _AFTER_FIRST_OPERAND[type(node)](cx, node, first) if first else _CHECKS[type(node)](cx, node)
    except CompileError as error:
        cx.reporter.recover(error)
    except Cascade:
        pass
    return Invalid(node.token)


def _unary(cx: Context, node: syntax.Unary) -> Expr:
    at = node.token
    if at.kind == "__extension__":
        with cx.under_extension:
            return expression(cx, node.operand)
    if at.kind in ("__real__", "__imag__"):
        from toolchain.frontend.sema.complex_numbers import part

        return part(expression(cx, node.operand), at, is_imaginary=at.kind == "__imag__")
    return _PREFIXES.get(at.kind, operators.unary)(cx, at, expression(cx, node.operand))


def _label_address(cx: Context, node: syntax.LabelAddress) -> Expr:
    if cx.function is None:
        raise CompileError(node.token, f"label '{node.token.text}' is named outside any function")
    return cx.jumps.address(node.token)


_PREFIXES: dict[str, Callable[..., Expr]] = {
    "*": places.dereference,
    "&": places.address,
    "++": assignments.step,
    "--": assignments.step,
}
_AFTER_FIRST_OPERAND: dict[type, Callable[[Context, Any, Expr], Expr]] = {
    syntax.Binary: operators.binary,
    syntax.Assignment: assignments.assignment,
    syntax.Conditional: operators.conditional,
    syntax.Subscript: places.subscript,
    syntax.Member: places.member,
    syntax.Postfix: lambda cx, node, operand: assignments.step(cx, node.token, operand, gives_previous=True),
    syntax.Parenthesized: lambda cx, node, inner: inner,
}
_CHECKS: dict[type, Callable[[Context, Any], Expr]] = {
    syntax.Name: places.name,
    syntax.Number: literals.number,
    syntax.NamedConstant: literals.named_constant,
    syntax.Character: literals.character,
    syntax.String: literals.string,
    syntax.Unary: _unary,
    syntax.Call: calls.call,
    syntax.Cast: type_operators.cast,
    syntax.SizeOf: type_operators.size_of,
    syntax.CompoundLiteral: type_operators.compound_literal,
    syntax.Generic: type_operators.generic,
    syntax.TypedBuiltin: type_operators.typed_builtin,
    syntax.OffsetOf: type_operators.offset_of,
    syntax.TypesCompatible: type_operators.types_compatible,
    syntax.StatementExpression: statements.statement_expression,
    syntax.LabelAddress: _label_address,
}
