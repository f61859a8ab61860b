"""C23's `constexpr` objects, whose scalar values and members are constant expressions."""

from toolchain.frontend.sema import folding
from toolchain.frontend.sema.representation import machine_constant
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import (
    Constant,
    Expr,
    FloatConstant,
    IntConstant,
    Member,
    Place,
    Reference,
    Zeros,
    bit_field_of,
)
from toolchain.frontend.sema.types import IntegerType, PointerType
from toolchain.support.reporter import CompileError


def value_in(place: Place) -> Expr | None:
    """The constant that a place holds, if it is such an object or a member of one."""
    whole, offset = place, 0
    while isinstance(whole, Member):
        offset += whole.field.offset
        whole = whole.base
    variable = whole.symbol if isinstance(whole, Reference) else None
    if not (isinstance(variable, Variable) and variable.is_constexpr and place.type.is_scalar):
        return None
    field = bit_field_of(place)
    for piece in reversed(variable.contents or ()):
        value = piece.value
        if piece.offset == offset and piece.bit_field is field and value.type is place.type:
            return type(value)(place.type, place.at, value.value) if isinstance(value, Constant) else None
        if piece.offset < offset + place.type.size and offset < piece.end and not piece.bit_field:
            if not isinstance(value, Zeros):
                return None
            break
    return None if variable.contents is None else folding.number(0, place.at, place.type)


def check_exact(given: Expr, converted: Expr) -> None:
    """An initialiser must keep its value."""
    ctype = converted.type
    if isinstance(ctype, PointerType):
        is_exact = isinstance(converted, IntConstant) and not converted.value
    elif isinstance(ctype, IntegerType) and not isinstance(given.type, IntegerType):
        is_exact = False
    else:
        before, after = _number(given), _number(converted)
        is_exact = before is None or before == after or before != before
    if not is_exact:
        raise CompileError(given.at, f"a 'constexpr' of type {quoted(ctype)} cannot have exactly this value")


def _number(value: Expr) -> float | None:
    if isinstance(value, FloatConstant):
        return machine_constant(value).as_float
    return value.value if isinstance(value, IntConstant) else None
