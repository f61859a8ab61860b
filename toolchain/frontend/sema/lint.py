"""Warnings about expressions that are valid, but probably not what was meant."""

from collections.abc import Sequence

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import value_of
from toolchain.frontend.sema.folding import COMPARISONS
from toolchain.frontend.sema.relations import common_arithmetic, promoted
from toolchain.frontend.sema.representation import is_signed
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Function, Variable, named_function, variable_of
from toolchain.frontend.sema.typed import (
    AddressOf,
    Binary,
    Call,
    Compare,
    Convert,
    Expr,
    IntConstant,
    Load,
    Logical,
    Not,
    Reference,
)
from toolchain.frontend.sema.types import (
    FLOAT,
    GLOBAL,
    VOID,
    VOLATILE,
    FloatType,
    IntegerType,
    PointerType,
    Type,
)
from toolchain.frontend.sema.usage import note_discarded
from toolchain.ir import ops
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
# The functions of trax.h that give a word address in main memory.
_ADDRESS_GETTERS = frozenset({
    "GetFrameBuffer", "GetBVH", "GetMaterials", "GetCamera", "GetBackground", "GetLight", "GetStartTriangles",
    "trax_data",
})  # fmt: skip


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


def check_empty_body(cx: Context, body: syntax.Statement, keyword: str) -> None:
    if isinstance(body, syntax.ExpressionStatement) and body.value is None and not body.token.expanded_from:
        cx.warning(body.token, "empty-body", f"suggest braces around the empty body of this '{keyword}'")


def check_arguments(cx: Context, function: Function, arguments: Sequence[Expr]) -> None:
    """Before they are converted."""
    if function.library_name in ("abs", "labs", "llabs") and isinstance(
        ctype := arguments[0].type, FloatType
    ):
        wanted = "fabsf" if ctype is FLOAT else "fabs"
        message = f"'{function.name}' takes an integer, and so drops the fraction of this {quoted(ctype)}"
        cx.warning(arguments[0].at, "absolute-value", f"{message}; use '{wanted}'")
    elif function.intrinsic and function.intrinsic.operation == "store" and cx.wants("word-address"):
        _check_store(cx, function.intrinsic.name, [value_of(cx, each) for each in arguments])


def is_word_address(value: Expr) -> bool:
    """One from trax.h, a `__global` pointer, or a variable that started as either; or a sum with one."""
    pending = [value]
    while pending:
        match pending.pop():
            case Expr(type=PointerType(quals=quals)):
                if quals & GLOBAL:
                    return True
            case Convert(operand=operand):
                pending.append(operand)
            case Binary(op=ops.ADD, left=left, right=right):
                pending += [left, right]
            case Call(callee=callee) if (
                function := named_function(callee)
            ) and function.name in _ADDRESS_GETTERS:
                return True
            case Load(place=Reference(symbol=Variable(starts_as_word_address=True))):
                return True
    return False


def check_cast(cx: Context, value: Expr, target: Type, at: Token) -> None:
    """`void *` is how any pointer is printed."""
    if not isinstance(target, PointerType) or target.quals & GLOBAL or target.target is VOID:
        return
    if cx.wants("word-address") and is_word_address(value):
        wanted = quoted(PointerType(target.target, target.quals | GLOBAL))
        message = (
            f"a word address in main memory is cast to {quoted(target)}, which points into the local store"
        )
        cx.warning(at, "word-address", f"{message}; use {wanted}")


def _check_store(cx: Context, name: str, arguments: Sequence[Expr]) -> None:
    value, address, *_ = arguments
    is_swapped = isinstance(address.type, FloatType) and not isinstance(value.type, FloatType)
    if is_swapped or (name == "storef" and is_word_address(value) and not is_word_address(address)):
        message = f"'{name}' takes the value first and then the address, and these seem to be swapped"
        cx.warning(value.at, "word-address", message)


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
