"""What `stdarg.h` is made of. A `va_list` is a plain pointer to the next argument."""

from toolchain.frontend.sema.assignments import modifiable
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import value_of
from toolchain.frontend.sema.folding import convert
from toolchain.frontend.sema.relations import compatible, promoted_argument
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import Assign, Convert, Expr, NextArgument, Place, Primitive, Reference
from toolchain.frontend.sema.types import VA_LIST, VOID, ArrayType, FunctionType, Type
from toolchain.ir import ops
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


def _cursor(operand: Expr, at: Token) -> Place:
    if not compatible(operand.type, VA_LIST):
        raise CompileError(operand.at, f"expected a 'va_list', but this has type {quoted(operand.type)}")
    return modifiable(operand, at, "a 'stdarg.h' macro")


def _set(cursor: Place, value: Expr, at: Token) -> Expr:
    return Convert(VOID, at, Assign(at, cursor, value))


def start(cx: Context, at: Token, cursor: Expr, last: Expr) -> Expr:
    function = cx.function
    if not (function and isinstance(function.type, FunctionType) and function.type.is_variadic):
        raise CompileError(at, "'va_start' is used in a function with fixed arguments")
    if not (cx.is_c23 or (isinstance(last, Reference) and function.parameters[-1:] == [last.symbol])):
        cx.warning(last.at, "varargs", "the second argument of 'va_start' is not the last named parameter")
    return _set(_cursor(cursor, at), Primitive(VA_LIST, at, ops.VA_START, ()), at)


def copy(cx: Context, at: Token, target: Expr, source: Expr) -> Expr:
    return _set(_cursor(target, at), value_of(cx, _cursor(source, at)), at)


def end(cx: Context, at: Token, cursor: Expr) -> Expr:
    return Convert(VOID, at, value_of(cx, _cursor(cursor, at)))


def next_argument(cx: Context, cursor: Expr, ctype: Type, at: Token) -> Expr:
    if not ctype.is_complete or isinstance(ctype, ArrayType):
        raise CompileError(at, f"'va_arg' cannot give a value of type {quoted(ctype)}")
    passed = promoted_argument(ctype)
    if passed.size != ctype.size:
        cx.warning(at, "", f"{quoted(ctype)} is promoted to {quoted(passed)} when passed through '...'")
    return convert(NextArgument(passed, at, _cursor(cursor, at)), ctype)
