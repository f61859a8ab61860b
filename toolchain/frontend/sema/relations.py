"""How types relate: compatible and composite types (C11 6.2.7), promotions and common types (6.3.1)."""

from functools import cache

from toolchain.frontend.sema.types import (
    DOUBLE,
    FLOAT,
    INT,
    INVALID,
    LLONG,
    LONG,
    NULL_POINTER,
    UINT,
    UNSIGNED_OF,
    ArrayType,
    ComplexType,
    EnumType,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    RecordType,
    Type,
    VectorType,
    complex_of,
    integer_of_size,
)

_WIDE_BIT_FIELD_RANK = (LONG.rank + LLONG.rank) // 2


def compatible(first: Type, second: Type) -> bool:
    pending = [(first, second)]
    seen = set(pending)  # typedefs can make a small graph of an exponentially large type
    while pending:
        a, b = pending.pop()
        if a is b:
            continue
        parts = _parts_to_compare(a, b)
        if parts is None:
            return False
        pending += [pair for pair in parts if pair not in seen]
        seen.update(parts)
    return True


def _parts_to_compare(a: Type, b: Type) -> list[tuple[Type, Type]] | None:
    """The pairs of types on which two different types' compatibility depends, or None if it cannot hold."""
    if isinstance(a, PointerType) and isinstance(b, PointerType):
        return [(a.target, b.target)] if a.quals == b.quals and NULL_POINTER not in (a, b) else None
    if isinstance(a, ArrayType) and isinstance(b, ArrayType):
        lengths_agree = a.length is None or b.length is None or a.length == b.length
        return [(a.element, b.element)] if lengths_agree else None
    if isinstance(a, FunctionType) and isinstance(b, FunctionType):
        return _function_parts(a, b)
    if isinstance(a, VectorType) and isinstance(b, VectorType):
        return [(a.element, b.element)] if a.lanes == b.lanes else None
    if isinstance(a, EnumType) != isinstance(b, EnumType) and without_enum(a) is without_enum(b):
        return [] if a.is_complete and b.is_complete else None
    return [] if a is INVALID or b is INVALID else None


def _function_parts(a: FunctionType, b: FunctionType) -> list[tuple[Type, Type]] | None:
    results = (a.result, b.result)
    if a.is_variadic != b.is_variadic:
        return None
    if a.parameters is None or b.parameters is None:
        return [results, *((each, promoted_argument(each)) for each in a.parameters or b.parameters or ())]
    if len(a.parameters) != len(b.parameters):
        return None
    return [results, *(_parameter_pair(*pair) for pair in zip(a.parameters, b.parameters, strict=True))]


def _parameter_pair(a: Type, b: Type) -> tuple[Type, Type]:
    """A parameter that is a transparent union agrees with each of its members."""
    for union, other in ((a, b), (b, a)):
        if isinstance(union, RecordType) and union.is_transparent:
            for field in union.fields:
                if compatible(field.type, other):
                    return other, other
    return a, b


def composite(a: Type, b: Type) -> Type:
    """The type that says all that two compatible types say."""
    merged: dict[tuple[Type, Type], Type] = {}

    def merge(a: Type, b: Type) -> Type:
        if a is b:
            return a
        if (a, b) not in merged:
            merged[a, b] = merge_parts(a, b)
        return merged[a, b]

    def merge_parts(a: Type, b: Type) -> Type:
        if isinstance(a, PointerType) and isinstance(b, PointerType):
            target = merge(a.target, b.target)
            return a if target is a.target else PointerType(target, a.quals)
        if isinstance(a, ArrayType) and isinstance(b, ArrayType):
            known = a if a.length is not None or (b.length is None and a.is_complete) else b
            element = merge(a.element, b.element)
            if element is known.element:
                return known
            runtime_size = known.runtime_size if known.length is None or element.runtime_size else None
            return ArrayType(element, known.length, runtime_size)
        if isinstance(a, FunctionType) and isinstance(b, FunctionType):
            parameters = b.parameters if a.parameters is None else a.parameters
            if a.parameters and b.parameters:
                parameters = tuple(merge(*pair) for pair in zip(a.parameters, b.parameters, strict=True))
            return FunctionType(merge(a.result, b.result), parameters, a.is_variadic)
        return a

    return merge(a, b)


def is_number(ctype: Type) -> bool:
    return ctype.is_arithmetic or isinstance(ctype, ComplexType)


def has_truth(ctype: Type) -> bool:
    """Whether C calls it scalar."""
    return ctype.is_scalar or isinstance(ctype, ComplexType)


def without_enum(ctype: Type) -> Type:
    return ctype.underlying if isinstance(ctype, EnumType) else ctype


def promoted(ctype: Type) -> Type:
    if isinstance(ctype, IntegerType):
        return INT if ctype.rank < INT.rank else without_enum(ctype)
    return ctype


def promoted_argument(ctype: Type) -> Type:
    return DOUBLE if ctype is FLOAT else storable(promoted(ctype))


def common_arithmetic(a: Type, b: Type) -> Type:
    """The result of the usual arithmetic conversions."""
    if isinstance(a, FloatType):
        return b if isinstance(b, FloatType) and b.rank > a.rank else a
    if isinstance(b, FloatType):
        return b
    a, b = promoted(a), promoted(b)
    assert isinstance(a, IntegerType) and isinstance(b, IntegerType)
    if a.width != b.width:
        return a if a.width > b.width else b
    higher = a if a.rank >= b.rank else b
    if a.signed == b.signed or not higher.signed:
        return higher
    return UNSIGNED_OF.get(higher) or (b if a.signed else a)


def common_complex(a: Type, b: Type) -> ComplexType | None:
    """Of two types of which one is complex. As in gcc, narrow parts of one type are not promoted."""
    first, second = (each.element if isinstance(each, ComplexType) else each for each in (a, b))
    if not (first.is_arithmetic and second.is_arithmetic):
        return None
    return complex_of(first if first is second else common_arithmetic(first, second))


def bit_field_value_type(declared: IntegerType, width: int) -> Type:
    """The type in which a bit-field takes part in arithmetic. As in gcc, a wide one keeps its width."""
    if width == declared.width or declared.rank < INT.rank:
        return declared
    if width <= INT.width:
        return INT if declared.signed or width < INT.width else UINT
    return _wide_bit_field(width, declared.signed)


@cache
def _wide_bit_field(width: int, signed: bool) -> IntegerType:
    return IntegerType(f"{integer_of_size(8, signed).name}:{width}", _WIDE_BIT_FIELD_RANK, width, signed)


def storable(ctype: Type) -> Type:
    """A type that an object can have: that of a wide bit-field's value becomes `long long`."""
    if isinstance(ctype, IntegerType) and ctype.rank == _WIDE_BIT_FIELD_RANK:
        return integer_of_size(8, ctype.signed)
    return ctype
