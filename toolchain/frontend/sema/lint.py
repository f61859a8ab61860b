"""Warnings about expressions that are valid, but probably not what was meant."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.folding import COMPARISONS
from toolchain.frontend.sema.relations import common_arithmetic, promoted
from toolchain.frontend.sema.representation import is_signed
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import named_function, variable_of
from toolchain.frontend.sema.typed import (
    AddressOf,
    Call,
    Compare,
    Convert,
    Expr,
    IntConstant,
    Load,
    Logical,
    Not,
)
from toolchain.frontend.sema.types import VOLATILE, IntegerType, PointerType
from toolchain.frontend.sema.usage import note_discarded
from toolchain.support.tokens import Token

# Operators that people expect to bind more loosely than they do, by the operator that they stand under.
_SURPRISES = {
    "&": COMPARISONS,
    "|": COMPARISONS,
    "^": COMPARISONS,
    "<<": frozenset("+-"),
    ">>": frozenset("+-"),
    "||": frozenset({"&&"}),
    **dict.fromkeys(("<", "<=", ">", ">="), COMPARISONS),
}
_WITHOUT_EFFECTS = (
    syntax.Name,
    syntax.Number,
    syntax.Character,
    syntax.String,
    syntax.Member,
    syntax.Subscript,
)


def check_precedence(cx: Context, node: syntax.Binary) -> None:
    outer = node.token.kind
    for operand in (node.left, node.right):
        if isinstance(operand, syntax.Binary) and operand.token.kind in _SURPRISES.get(outer, ()):
            message = f"suggest parentheses around '{operand.token.kind}' in the operand of '{outer}'"
            cx.warning(operand.token, "parentheses", message)


def check_condition(cx: Context, node: syntax.Expression) -> None:
    if isinstance(node, syntax.Assignment) and node.token.kind == "=":
        message = "assignment is used as a condition; write '==' to compare, or add parentheses"
        cx.warning(node.token, "parentheses", message)


def check_discarded(cx: Context, node: syntax.Expression, value: Expr) -> None:
    note_discarded(value)
    if isinstance(value, Call):
        function = named_function(value.callee)
        if function and "warn_unused_result" in function.attributes:
            cx.warning(value.at, "unused-result", f"ignoring the result of '{function.name}'")
    elif _has_no_effect(node, value) and not node.token.expanded_from:
        cx.warning(node.token, "unused-value", "the value of this expression is not used")


def _has_no_effect(node: syntax.Expression, value: Expr) -> bool:
    """Judged by its outermost operator alone."""
    if isinstance(value, Load) and value.place.quals & VOLATILE:
        return False
    if isinstance(node, (syntax.Binary, syntax.Unary)):
        return node.token.kind not in (",", "&&", "||", "++", "--", "__extension__")
    return isinstance(node, _WITHOUT_EFFECTS)


def check_returned_address(cx: Context, value: Expr) -> None:
    while isinstance(value, Convert) and isinstance(value.type, PointerType):
        value = value.operand
    variable = variable_of(value.place) if isinstance(value, AddressOf) else None
    if variable and variable.storage != "static":
        message = f"function returns the address of local variable '{variable.name}'"
        cx.warning(value.at, "return-local-addr", message)


def check_sign_compare(cx: Context, left: Expr, right: Expr, at: Token) -> None:
    common = common_arithmetic(left.type, right.type)
    is_unsigned = isinstance(common, IntegerType) and not common.signed
    if is_unsigned and (_may_be_negative(left) or _may_be_negative(right)):
        have = f"{quoted(left.type)} and {quoted(right.type)}"
        cx.warning(at, "sign-compare", f"comparison of integers of different signedness: {have}")


def _may_be_negative(value: Expr) -> bool:
    if isinstance(value, IntConstant):
        return value.value < 0
    if isinstance(value, Convert) and promoted(value.operand.type) is value.type:
        value = value.operand
    return is_signed(value.type) and not isinstance(value, (Compare, Logical, Not))
