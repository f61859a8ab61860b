"""The conversions of C11 6.3: lvalues to values, assignment (6.5.16.1) and casts (6.5.4)."""

from toolchain.frontend.sema import folding, main_memory
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.doubles import is_double
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.relations import (
    bit_field_value_type,
    compatible,
    has_truth,
    is_number,
    promoted,
    without_enum,
)
from toolchain.frontend.sema.spelling import qualifier_words, quoted
from toolchain.frontend.sema.symbols import Variable, variable_of
from toolchain.frontend.sema.typed import (
    NONSTANDARD,
    OVERFLOWED,
    AddressOf,
    CompoundLiteral,
    Constant,
    Convert,
    Expr,
    FloatConstant,
    InitialValue,
    IntConstant,
    Load,
    Place,
    bit_field_of,
    is_lvalue,
)
from toolchain.frontend.sema.types import (
    ATOMIC,
    BOOL,
    CONST,
    GLOBAL,
    INVALID,
    NULL_POINTER,
    UNSIGNED_OF,
    VOID,
    WORD,
    ArrayType,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    Qualified,
    RecordType,
    Type,
    VectorType,
)
from toolchain.ir import ops
from toolchain.support import floats
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


def value_of(cx: Context, expr: Expr) -> Expr:
    """An object's value, an array's or a function's address, or any other expression as it is."""
    ctype = expr.type
    if ctype is INVALID:
        raise Cascade
    if not isinstance(expr, Place):
        return expr
    if isinstance(ctype, ArrayType):
        if cx.options.standard.year < 1999 and not is_lvalue(expr):
            cx.needs_standard(1999, expr.at, "using an array that is not an lvalue")
        return address_of(expr, PointerType(ctype.element, expr.quals), expr.at)
    if isinstance(ctype, FunctionType):
        return AddressOf(PointerType(ctype), expr.at, expr)
    if ctype is VOID:
        cx.warning(expr.at, "", "dereferencing a 'void *' pointer")
        return Convert(VOID, expr.at, AddressOf(PointerType(VOID, expr.quals), expr.at, expr))
    if not ctype.is_complete:
        raise CompileError(expr.at, f"invalid use of incomplete type {quoted(ctype)}")
    if expr.quals & ATOMIC:
        main_memory.check_atomic(expr, expr.at, is_update=False)
    if cx.is_c23 and expr.quals & CONST:
        from toolchain.frontend.sema.constexpr import value_in

        return as_read_from(expr, value_in(expr) or Load(expr))
    return as_read_from(expr, Load(expr))


def as_read_from(place: Place, value: Expr) -> Expr:
    """A value of a place's type, in the type that the place gives it: a bit-field's width matters."""
    field = bit_field_of(place)
    if field and field.bit_width and isinstance(place.type, IntegerType):
        return folding.convert(value, bit_field_value_type(place.type, field.bit_width))
    return value


def address_of(place: Place, ctype: PointerType, at: Token) -> Expr:
    if (variable := variable_of(place)) and variable.storage == "register":
        raise CompileError(at, f"cannot take the address of register variable '{variable.name}'")
    if place.quals & GLOBAL:
        main_memory.check_address(place, at)
    return AddressOf(ctype, at, place)


def promote(value: Expr) -> Expr:
    return folding.convert(value, promoted(value.type))


def condition(cx: Context, expr: Expr) -> Expr:
    value = value_of(cx, expr)
    if not has_truth(value.type):
        raise CompileError(value.at, f"used a value of type {quoted(value.type)} where a scalar is required")
    return folding.test(value)


def is_null_pointer_constant(value: Expr) -> bool:
    if not isinstance(value, IntConstant) or value.value or value.flaws:
        return False
    ctype = value.type
    return not isinstance(ctype, PointerType) or (ctype.target is VOID and not ctype.quals)


def assigned(cx: Context, value: Expr, target: Type, action: str, at: Token) -> Expr:
    """A value converted as if by assignment. `action` says where: "assignment", "argument 1 of 'f'"."""
    source = value.type
    if is_double(target):
        cx.doubles.note_kept(value)
    if source is target and source is not VOID:
        return value
    if target is INVALID:
        raise Cascade
    if target is NULL_POINTER and not is_null_pointer_constant(value):
        raise CompileError(
            at, f"incompatible types: cannot convert {quoted(source)} to 'nullptr_t' in {action}"
        )
    if is_number(target) and is_number(source) and target.is_complete:
        return _implicitly_converted(cx, value, target)
    if isinstance(target, PointerType) and isinstance(source, PointerType) and _is_plain_copy(source, target):
        return folding.convert(value, target)
    between = f"{quoted(source)} to {quoted(target)} in {action}"
    if isinstance(target, PointerType) and source.is_scalar and not isinstance(source, FloatType):
        if is_null_pointer_constant(value):
            return IntConstant(target, value.at, 0, NONSTANDARD)
        if isinstance(source, PointerType):
            _check_pointer_assignment(cx, source, target, between, at)
        else:
            cx.violation(
                at, "int-conversion", f"converting {between} makes a pointer from an integer without a cast"
            )
        return folding.convert(value, target)
    if isinstance(target, IntegerType) and isinstance(source, PointerType):
        if target is not BOOL:
            cx.violation(
                at, "int-conversion", f"converting {between} makes an integer from a pointer without a cast"
            )
        return folding.convert(value, target)
    if isinstance(target, VectorType):
        if compatible(source, target):
            return value
        if target.has_swizzles and source.is_arithmetic:
            return folding.splat(value, target)
        if isinstance(source, VectorType) and _differ_only_in_sign(source.element, target.element):
            return cast(cx, value, target, at)
    if source is VOID:
        raise CompileError(at, f"void value not ignored as it ought to be, in {action}")
    raise CompileError(at, f"incompatible types: cannot convert {between}")


def _is_plain_copy(source: PointerType, target: PointerType) -> bool:
    return source.target is target.target and source.quals == target.quals


def _implicitly_converted(cx: Context, value: Expr, target: Type) -> Expr:
    result = folding.convert(value, target)
    if isinstance(value, Constant) and isinstance(result, IntConstant) and isinstance(target, IntegerType):
        if isinstance(value, FloatConstant):
            overflows = bool(result.flaws & ~value.flaws & OVERFLOWED)
        else:
            overflows = target is not BOOL and not -(1 << target.width - 1) <= value.value < 1 << target.width
        if overflows and not cx.unevaluated:
            between = f"{quoted(value.type)} to {quoted(target)}"
            cx.warning(value.at, "overflow", f"conversion from {between} changes the value to {result.value}")
    return result


def _check_pointer_assignment(
    cx: Context, source: PointerType, target: PointerType, between: str, at: Token
) -> None:
    main_memory.check_same_memory(source, target, at)
    a, b = source.target, target.target
    if a is VOID or b is VOID:
        if isinstance(a, FunctionType) or isinstance(b, FunctionType):
            cx.extension(at, f"ISO C forbids converting {between}")
    elif _differ_only_in_sign(a, b):
        name = "pointer-sign" if cx.wants("pointer-sign") else "pedantic"
        cx.violation(at, name, f"pointer targets differ in signedness: converting {between}")
    elif not compatible(a, b):
        cx.violation(at, "incompatible-pointer-types", f"incompatible pointer types: converting {between}")
        return
    elif isinstance(a, ArrayType) and source.quals != target.quals and not cx.is_c23:
        cx.extension(at, f"pointers to arrays with different qualifiers are incompatible in ISO C: {between}")
    if lost := source.quals & ~target.quals:
        message = f"converting {between} discards the '{qualifier_words(lost)}' qualifier"
        if isinstance(a, ArrayType):
            cx.warning(at, "discarded-array-qualifiers", message)
        else:
            cx.violation(at, "discarded-qualifiers", message)


def _differ_only_in_sign(a: Type, b: Type) -> bool:
    a, b = without_enum(a), without_enum(b)
    if not (isinstance(a, IntegerType) and isinstance(b, IntegerType)):
        return False
    return a is not b and UNSIGNED_OF.get(a, a) is UNSIGNED_OF.get(b, b)


def cast(cx: Context, value: Expr, target: Type, at: Token) -> Expr:
    source = value.type
    if target is VOID:
        return Convert(VOID, at, value)
    if target.is_scalar and source.is_scalar and target.is_complete:
        _check_scalar_cast(cx, value, target, at)
        if isinstance(value, IntConstant) and isinstance(source, PointerType):
            return folding.convert(IntConstant(source, at, value.value, value.flaws | NONSTANDARD), target)
        if isinstance(value, FloatConstant) and target is BOOL:
            magnitude = value.value & ~floats.sign_bit(8 * source.size)
            return IntConstant(BOOL, at, int(magnitude != 0), value.flaws)
        return folding.convert(value, target)
    if is_number(target) and is_number(source) and target.is_complete:
        return folding.convert(value, target)
    if isinstance(target, VectorType) and target.has_swizzles and source.is_arithmetic:
        return folding.splat(value, target)
    if _may_reinterpret(source, target):
        return folding.primitive(ops.BITCAST, target, at, value)
    if isinstance(target, RecordType) and source is target:
        cx.extension(at, "ISO C forbids casting a struct or union to its own type")
        return value
    if isinstance(target, RecordType) and target.is_union and (union := as_union(value, target)):
        cx.extension(at, "ISO C forbids casts to a union type")
        return union
    raise CompileError(at, f"cannot cast {quoted(source)} to {quoted(target)}")


def _check_scalar_cast(cx: Context, value: Expr, target: Type, at: Token) -> None:
    source = value.type
    if isinstance(source, PointerType) and isinstance(target, PointerType):
        changes_kind = isinstance(source.target, FunctionType) != isinstance(target.target, FunctionType)
        if changes_kind and not is_null_pointer_constant(value):
            cx.extension(at, "ISO C forbids conversion between function pointers and object pointers")
    elif isinstance(source, PointerType) or isinstance(target, PointerType):
        if isinstance(source, FloatType) or isinstance(target, FloatType):
            raise CompileError(at, f"cannot cast {quoted(source)} to {quoted(target)}")
        if target.size != WORD and target is not BOOL:
            cx.warning(at, "pointer-to-int-cast", "cast from pointer to integer of different size")
        elif source.size != WORD and not isinstance(value, Constant):
            cx.warning(at, "int-to-pointer-cast", "cast to pointer from integer of different size")


def _may_reinterpret(source: Type, target: Type) -> bool:
    kinds = (VectorType, IntegerType)
    return isinstance(source, kinds) and isinstance(target, kinds) and source.size == target.size


def as_union(value: Expr, union: RecordType) -> Expr | None:
    """A union that holds the value, if it has a member of the value's type."""
    if not any(compatible(field.type, value.type) and field.bit_width is None for field in union.fields):
        return None
    return Load(CompoundLiteral(value.at, Variable("", value.at, Qualified(union)), [InitialValue(0, value)]))
