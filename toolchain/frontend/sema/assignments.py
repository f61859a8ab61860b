"""Assignment, compound assignment, `++` and `--` (C11 6.5.16, 6.5.2.4, 6.5.3.1)."""

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding, main_memory, operators, vectors
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import as_read_from, assigned, value_of
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.relations import has_truth
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import (
    Assign,
    Constant,
    Expr,
    Lanes,
    Load,
    Member,
    Place,
    Reference,
    Saved,
    StringLiteral,
    Update,
    is_lvalue,
)
from toolchain.frontend.sema.types import ATOMIC, CONST, GLOBAL, INVALID, ArrayType, RecordType, VectorType
from toolchain.support.reporter import CompileError, note
from toolchain.support.tokens import Token


def assignment(cx: Context, node: syntax.Assignment, target: Expr) -> Expr:
    at = node.token
    value = value_of(cx, cx.expression(node.value))
    place = modifiable(target, at, "assignment")
    if at.kind == "=":
        return as_read_from(place, Assign(at, place, assigned(cx, value, place.type, "assignment", at)))
    if isinstance(value, Constant):
        return _update(cx, at, place, at.kind[:-1], value)
    value = Saved(value)  # first, since a call in it may change the target
    return folding.after([value], _update(cx, at, place, at.kind[:-1], value))


def step(cx: Context, at: Token, target: Expr, gives_previous: bool = False) -> Expr:
    action = "increment" if at.kind == "++" else "decrement"
    place = modifiable(target, at, action)
    if not (has_truth(place.type) or isinstance(place.type, VectorType)):
        raise CompileError(at, f"cannot {action} a value of type {quoted(place.type)}")
    return _update(cx, at, place, at.kind[0], folding.integer(1, at), gives_previous)


def _update(
    cx: Context, at: Token, place: Place, spelling: str, operand: Expr, gives_previous: bool = False
) -> Expr:
    if place.quals & ATOMIC:
        main_memory.check_atomic(place, at, is_update=True)
    previous = Saved(Load(place))
    result = operators.apply(cx, spelling, as_read_from(place, previous), operand, at)
    value = assigned(cx, result, place.type, "assignment", at)
    return as_read_from(place, Update(at, place, previous, value, gives_previous))


def modifiable(target: Expr, at: Token, action: str) -> Place:
    ctype = target.type
    if ctype is INVALID:
        raise Cascade
    if not (isinstance(target, Place) and is_lvalue(target)):
        side = "left operand" if action == "assignment" else "operand"
        raise CompileError(at, f"lvalue required as the {side} of {action}")
    if isinstance(ctype, ArrayType):
        what = (
            "a string literal" if isinstance(target, StringLiteral) else f"an array of type {quoted(ctype)}"
        )
        raise CompileError(at, f"{action} of {what}")
    if not ctype.is_complete:
        raise CompileError(at, f"{action} of an object of incomplete type {quoted(ctype)}")
    if target.quals & CONST:
        raise _read_only(target, at, action)
    if isinstance(ctype, RecordType) and ctype.has_const_member:
        raise CompileError(at, f"{action} of {quoted(ctype)}, which has a read-only member")
    if isinstance(target, Lanes) and vectors.repeats_a_lane(target):
        raise CompileError(at, f"{action} of a swizzle that names a component twice")
    if target.quals & GLOBAL:
        main_memory.check_store(target, at)
    if target.quals & ATOMIC:
        main_memory.check_atomic(target, at, is_update=False)
    return target


def _read_only(place: Place, at: Token, action: str) -> CompileError:
    if isinstance(place, Reference):
        declared = note(place.symbol.at, "declared 'const' here")
        return CompileError(at, f"{action} of read-only variable '{place.symbol.name}'", declared)
    if isinstance(place, Member):
        return CompileError(at, f"{action} of read-only member '{place.field.name}'")
    return CompileError(at, f"{action} of read-only location of type {quoted(place.type, place.quals)}")
