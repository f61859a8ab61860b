"""Pointers as operands of `+`, `-`, the comparisons and `?:`. None means that the operands do not suit."""

from toolchain.frontend.sema import folding, main_memory
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import is_null_pointer_constant
from toolchain.frontend.sema.folding import convert
from toolchain.frontend.sema.relations import compatible, composite
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import Expr, IntConstant
from toolchain.frontend.sema.types import (
    GLOBAL,
    NULL_POINTER,
    PTRDIFF,
    SIZE,
    VOID,
    ArrayType,
    FunctionType,
    IntegerType,
    PointerType,
    Type,
)
from toolchain.support.integers import exact_log2
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


def additive(cx: Context, spelling: str, left: Expr, right: Expr, at: Token) -> Expr | None:
    if spelling == "+" and isinstance(right.type, PointerType):
        left, right = right, left
    a, b = left.type, right.type
    if not isinstance(a, PointerType):
        return None
    if isinstance(b, IntegerType):
        offset = folding.scaled(right, _step(cx, a, at))
        if spelling == "-":
            offset = folding.arithmetic("-", folding.integer(0, at), offset, at)
        return folding.offset_pointer(left, offset, at)
    if spelling == "-" and isinstance(b, PointerType) and compatible(a.target, b.target):
        main_memory.check_same_memory(a, b, at)
        return _difference(left, right, _step(cx, a if b.target.is_complete else b, at), at)
    return None


def _step(cx: Context, pointer: PointerType, at: Token) -> Expr:
    """How far the pointer's number moves from one element to the next."""
    target = pointer.target
    if not target.is_complete:
        if target is not VOID and not isinstance(target, FunctionType):
            raise CompileError(at, f"arithmetic on a pointer to the incomplete type {quoted(target)}")
        cx.extension(at, f"ISO C forbids arithmetic on a pointer of type {quoted(pointer)}")
    if pointer.quals & GLOBAL:
        return IntConstant(SIZE, at, main_memory.words_per_step(pointer, at))
    return folding.size_of(target, at)


def _difference(left: Expr, right: Expr, step: Expr, at: Token) -> Expr:
    distance = folding.arithmetic("-", convert(left, PTRDIFF), convert(right, PTRDIFF), at)
    if isinstance(step, IntConstant):
        if not step.value:
            raise CompileError(at, "cannot subtract pointers to a type of size 0")
        shift = exact_log2(step.value)
        if shift is not None:  # the division is exact
            return folding.arithmetic(">>", distance, folding.integer(shift, at), at) if shift else distance
    return folding.arithmetic("/", distance, convert(step, PTRDIFF), at)


def compared(cx: Context, spelling: str, left: Expr, right: Expr, at: Token) -> Expr | None:
    pointer, other = (left, right) if isinstance(left.type, PointerType) else (right, left)
    a, b = pointer.type, other.type
    if not (isinstance(a, PointerType) and isinstance(b, (PointerType, IntegerType))):
        return None
    is_equality = spelling in ("==", "!=")
    common = b if is_null_pointer_constant(pointer) and isinstance(b, PointerType) else a
    have = f"({quoted(left.type)} and {quoted(right.type)})"
    if isinstance(b, IntegerType):
        if not is_null_pointer_constant(other):
            cx.violation(at, "", f"comparison between pointer and integer {have}")
        elif not is_equality:
            cx.extension(at, "ordered comparison of a pointer with integer zero")
    elif not (is_equality and (is_null_pointer_constant(pointer) or is_null_pointer_constant(other))):
        main_memory.check_same_memory(a, b, at)
        has_function = isinstance(a.target, FunctionType) or isinstance(b.target, FunctionType)
        if not (compatible(a.target, b.target) or (is_equality and VOID in (a.target, b.target))):
            cx.violation(at, "", f"comparison of distinct pointer types lacks a cast {have}")
        elif has_function and (not is_equality or VOID in (a.target, b.target)):
            cx.extension(at, f"ISO C forbids this comparison of a function pointer {have}")
    return folding.arithmetic(spelling, convert(left, common), convert(right, common), at)


def common_type(cx: Context, then: Expr, otherwise: Expr, at: Token) -> Type | None:
    """The type of a conditional expression of which at least one arm is a pointer."""
    a, b = then.type, otherwise.type
    if a is NULL_POINTER and isinstance(b, PointerType):
        return b
    if is_null_pointer_constant(otherwise) and isinstance(a, PointerType):
        return a
    if is_null_pointer_constant(then):
        return b
    have = f"in conditional expression ({quoted(a)} and {quoted(b)})"
    if isinstance(a, IntegerType) or isinstance(b, IntegerType):
        cx.violation(at, "", f"pointer/integer type mismatch {have}")
        return a if isinstance(a, PointerType) else b
    if not (isinstance(a, PointerType) and isinstance(b, PointerType)):
        return None
    main_memory.check_same_memory(a, b, at)
    if compatible(a.target, b.target):
        if isinstance(a.target, ArrayType) and a.quals != b.quals:
            cx.extension(at, f"pointers to arrays with different qualifiers {have}")
        return PointerType(composite(a.target, b.target), a.quals | b.quals)
    if VOID not in (a.target, b.target):
        cx.violation(at, "", f"pointer type mismatch {have}")
        return PointerType(VOID, a.quals & GLOBAL)
    if isinstance(a.target, FunctionType) or isinstance(b.target, FunctionType):
        cx.extension(at, f"ISO C forbids mixing 'void *' and a function pointer {have}")
    return PointerType(VOID, a.quals | b.quals)
