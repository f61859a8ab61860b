"""The arithmetic, comparison, logical and conditional operators (C11 6.5.3.3, 6.5.5 to 6.5.15)."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding, lint, pointers, vectors
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import condition, promote, value_of
from toolchain.frontend.sema.doubles import is_double
from toolchain.frontend.sema.folding import COMPARISONS, convert
from toolchain.frontend.sema.relations import common_arithmetic, common_complex, compatible, has_truth
from toolchain.frontend.sema.representation import lane_type
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import (
    IRREGULAR,
    OVERFLOWED,
    Comma,
    Convert,
    Expr,
    IntConstant,
)
from toolchain.frontend.sema.types import (
    FLOAT,
    INT,
    VOID,
    ComplexType,
    FloatType,
    IntegerType,
    PointerType,
    Type,
    VectorType,
)
from toolchain.ir import ops
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token

_FOR_INTEGERS = frozenset({"%", "&", "|", "^", "<<", ">>"})


def binary(cx: Context, node: syntax.Binary, left: Expr) -> Expr:
    spelling = node.token.kind
    if spelling == "&&" or spelling == "||":
        return _logical(cx, node, left)
    right = cx.expression(node.right)
    if spelling == ",":
        return _comma(cx, node, left, right)
    if spelling in COMPARISONS or spelling in _FOR_INTEGERS:
        lint.check_precedence(cx, node)
    return apply(cx, spelling, value_of(cx, left), value_of(cx, right), node.token)


def apply(cx: Context, spelling: str, left: Expr, right: Expr, at: Token) -> Expr:
    """A binary operator that evaluates both its operands, on two values."""
    a, b = left.type, right.type
    if spelling in _FOR_INTEGERS and not (_holds_integers(a) and _holds_integers(b)):
        result = None
    elif a.is_arithmetic and b.is_arithmetic:
        result = _arithmetic(cx, spelling, left, right, at)
    elif isinstance(a, ComplexType) or isinstance(b, ComplexType):
        from toolchain.frontend.sema import complex_numbers

        result = complex_numbers.binary(cx, spelling, left, right, at)
    elif isinstance(a, VectorType) or isinstance(b, VectorType):
        pair = vectors.balanced(left, right, is_shift=spelling in ("<<", ">>"))
        result = folding.arithmetic(spelling, *pair, at) if pair else None
    elif spelling in COMPARISONS:
        result = pointers.compared(cx, spelling, left, right, at)
    else:
        result = pointers.additive(cx, spelling, left, right, at) if spelling in ("+", "-") else None
    if result is None:
        raise CompileError(at, f"invalid operands to binary '{spelling}' (have {quoted(a)} and {quoted(b)})")
    return result


def _holds_integers(ctype: Type) -> bool:
    return isinstance(lane_type(ctype), IntegerType)


def _arithmetic(cx: Context, spelling: str, left: Expr, right: Expr, at: Token) -> Expr:
    if spelling == "<<" or spelling == ">>":
        return _shift(cx, spelling, promote(left), right, at)
    operands = left, right
    if not (left.type is right.type and (left.type is INT or left.type is FLOAT)):
        if spelling in COMPARISONS:
            lint.check_sign_compare(cx, left, right, at)
        left, right = _balanced(left, right)
    if isinstance(right, IntConstant) and not right.value and spelling in ("/", "%") and not cx.unevaluated:
        cx.warning(at, "div-by-zero", "division by zero")
    result = folding.arithmetic(spelling, left, right, at)
    if is_double(left.type):
        cx.doubles.note_operation(result, operands, at)
    return _checked_for_overflow(cx, result, left, right)


def _balanced(left: Expr, right: Expr) -> tuple[Expr, Expr]:
    """After the usual arithmetic conversions."""
    common = common_arithmetic(left.type, right.type)
    return convert(left, common), convert(right, common)


def _checked_for_overflow(cx: Context, result: Expr, *operands: Expr) -> Expr:
    if isinstance(result, IntConstant) and result.flaws & OVERFLOWED and not cx.unevaluated:
        is_new = not any(isinstance(each, IntConstant) and each.flaws & OVERFLOWED for each in operands)
        if is_new:
            message = (
                f"integer overflow in expression of type {quoted(result.type)} results in {result.value}"
            )
            cx.warning(result.at, "overflow", message)
    return result


def _shift(cx: Context, spelling: str, value: Expr, count: Expr, at: Token) -> Expr:
    ctype = value.type
    assert isinstance(ctype, IntegerType)
    if isinstance(count, IntConstant) and not 0 <= count.value < ctype.width:
        if not cx.unevaluated and count.value < 0:
            cx.warning(at, "shift-count-negative", "shift count is negative")
        elif not cx.unevaluated:
            cx.warning(
                at, "shift-count-overflow", f"shift count is not less than the width of {quoted(ctype)}"
            )
        if isinstance(value, IntConstant) and count.value > 0:
            return IntConstant(ctype, at, -1 if spelling == ">>" and value.value < 0 else 0, IRREGULAR)
    result = folding.arithmetic(spelling, value, convert(count, ctype), at)
    if cx.options.standard.year < 1999 and isinstance(result, IntConstant) and isinstance(value, IntConstant):
        result.flaws = value.flaws  # C89 defines every left shift
    return result


def unary(cx: Context, at: Token, operand: Expr) -> Expr:
    """`+`, `-`, `~` or `!`."""
    value = value_of(cx, operand)
    lane = lane_type(value.type)
    if at.kind == "!" and isinstance(value.type, VectorType):
        return folding.arithmetic("==", value, folding.number(0, at, value.type), at)
    if at.kind == "!" and has_truth(lane):
        return folding.negation(folding.test(value), at)
    if isinstance(lane, ComplexType):
        from toolchain.frontend.sema import complex_numbers

        return complex_numbers.unary(at.kind, value, at)
    if not (isinstance(lane, IntegerType) if at.kind == "~" else lane.is_arithmetic):
        raise CompileError(at, f"cannot apply unary '{at.kind}' to a value of type {quoted(value.type)}")
    value = promote(value)
    if at.kind == "+":
        return value
    if at.kind == "~":
        return folding.arithmetic("^", value, folding.number(-1, at, value.type), at)
    if isinstance(lane, FloatType):
        return folding.primitive(ops.FNEG, value.type, at, value)
    return _checked_for_overflow(
        cx, folding.arithmetic("-", folding.number(0, at, value.type), value, at), value
    )


def _comma(cx: Context, node: syntax.Binary, left: Expr, right: Expr) -> Expr:
    left, right = value_of(cx, left), value_of(cx, right)
    lint.check_discarded(cx, node.left, left)
    if isinstance(left, Comma):
        left.effects.append(left.value)
        return Comma(node.token, left.effects, right)
    return Comma(node.token, [left], right)


def _operand(cx: Context, node: syntax.Expression, is_skipped: bool) -> Expr:
    if not is_skipped:
        return value_of(cx, cx.expression(node))
    with cx.unevaluated:
        return value_of(cx, cx.expression(node))


def _logical(cx: Context, node: syntax.Binary, left: Expr) -> Expr:
    at = node.token
    is_and = at.kind == "&&"
    right = _operand(cx, node.right, isinstance(left, IntConstant) and bool(left.value) != is_and)
    lint.check_precedence(cx, node)
    left = value_of(cx, left)
    if isinstance(left.type, VectorType) and (pair := vectors.balanced(left, right)):
        a, b = (folding.arithmetic("!=", each, folding.number(0, at, each.type), at) for each in pair)
        return folding.arithmetic("&" if is_and else "|", a, b, at)
    if not (has_truth(left.type) and has_truth(right.type)):
        have = f"{quoted(left.type)} and {quoted(right.type)}"
        raise CompileError(at, f"invalid operands to binary '{at.kind}' (have {have})")
    return folding.logical(is_and, folding.test(left), folding.test(right), at)


def conditional(cx: Context, node: syntax.Conditional, first: Expr) -> Expr:
    at = node.token
    known = bool(first.value) if isinstance(first, IntConstant) else None
    then = _operand(cx, node.then, known is False) if node.then else None
    otherwise = _operand(cx, node.otherwise, known is True)
    first = value_of(cx, first)
    if then is None:
        first = then = folding.saved(first)
    arms = then, otherwise
    then, otherwise = _matched_arms(cx, then, otherwise, at)
    if isinstance(first.type, VectorType):
        return vectors.select(first, then, otherwise, at)
    result = folding.conditional(condition(cx, first), then, otherwise, at)
    if is_double(result.type):
        cx.doubles.note_operation(result, arms, at)
    return result


def _matched_arms(cx: Context, then: Expr, otherwise: Expr, at: Token) -> tuple[Expr, Expr]:
    a, b = then.type, otherwise.type
    if a.is_arithmetic and b.is_arithmetic:
        return _balanced(then, otherwise)
    if a is VOID or b is VOID:
        if a is not b:
            cx.extension(at, "ISO C forbids a conditional expression with only one void side")
        return Convert(VOID, at, then), Convert(VOID, at, otherwise)
    common: Type | None = None
    if isinstance(a, PointerType) or isinstance(b, PointerType):
        common = pointers.common_type(cx, then, otherwise, at)
    elif compatible(a, b):
        return then, otherwise
    elif isinstance(a, ComplexType) or isinstance(b, ComplexType):
        common = common_complex(a, b)
    elif pair := vectors.balanced(then, otherwise):
        return pair
    if common is None:
        raise CompileError(at, f"type mismatch in conditional expression ({quoted(a)} and {quoted(b)})")
    return convert(then, common), convert(otherwise, common)
