"""Warnings about expressions that are valid, but probably not what was meant."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.folding import COMPARISONS
from toolchain.frontend.sema.relations import common_arithmetic, promoted
from toolchain.frontend.sema.representation import is_signed
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Function, named_function, variable_of
from toolchain.frontend.sema.typed import (
    AddressOf,
    Binary,
    Call,
    Compare,
    Convert,
    Expr,
    FloatConstant,
    IntConstant,
    Load,
    Logical,
    Not,
)
from toolchain.frontend.sema.types import DOUBLE, FLOAT, VOLATILE, IntegerType, PointerType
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
_DEEPEST_ORIGIN = 8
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


def check_double_promotion(cx: Context, left: Expr, right: Expr) -> None:
    """One of the two is a double. If the other is a float, point at what made the double."""
    if FLOAT not in (left.type, right.type) or cx.unevaluated:
        return
    cause = _origin(right if left.type is FLOAT else left)
    if not cx.is_first_report(cause.at):
        return
    message = f"implicit conversion from 'float' to {quoted(cause.type)}, which this machine does in software"
    if isinstance(cause, FloatConstant) and cause.at.kind == "number" and not cause.at.source.is_system:
        message += f"; write '{cause.at.text}f'" if cause.type is DOUBLE else ""
    cx.warning(cause.at, "double-promotion", message)


def _origin(double: Expr) -> Expr:
    """The operand that made a double of an expression such as `n * 0.5`."""
    for _ in range(_DEEPEST_ORIGIN):
        if isinstance(double, Binary):
            is_converted = isinstance(double.left, Convert) or double.left.at.text.isdecimal()
            double = double.right if is_converted else double.left
    return double


def check_double_call(cx: Context, function: Function, arguments: list[Expr], at: Token) -> None:
    """A float that is passed to the `double` form of a function of `math.h`."""
    promotes = (
        isinstance(each, Convert) and each.operand.type is FLOAT and each.type is DOUBLE for each in arguments
    )
    if function.library_name and not function.format and not cx.unevaluated and any(promotes):
        message = f"'{function.name}' works on 'double', which this machine does in software"
        if cx.is_first_report(at):
            cx.warning(at, "double-promotion", f"{message}; use '{function.name}f' for a 'float'")
