"""C's types, with the target's sizes.

A type has no qualifiers of its own: they belong to what has the type (a variable, a field, an lvalue, the
target of a pointer). So arithmetic types, structs, unions and enums are compared by identity. An array's
qualifiers are those of its elements.
"""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from attrs import define, field

from toolchain.support.records import record

if TYPE_CHECKING:
    from toolchain.frontend.sema.typed import Expr
    from toolchain.support.tokens import Token

CONST, VOLATILE, RESTRICT, GLOBAL, ATOMIC = 1, 2, 4, 8, 16
QUALIFIERS = {
    "const": CONST,
    "volatile": VOLATILE,
    "restrict": RESTRICT,
    "__global": GLOBAL,
    "_Atomic": ATOMIC,
}

WORD = 4
MAX_ALIGNMENT = 1 << 16
MAX_TYPE_SIZE = (1 << 31) - 1


class Type:
    is_arithmetic: ClassVar[bool] = False
    is_scalar: ClassVar[bool] = False

    is_complete: bool = False
    size: int = 0
    alignment: int = 1
    runtime_size: Expr | None = None  # for `size`, where that is not a constant
    is_variably_modified: bool = False

    def set_size(self, size: int, alignment: int) -> None:
        self.is_complete = True
        self.size = size
        self.alignment = alignment


class Qualified(NamedTuple):
    """What specifiers and declarators denote."""

    type: Type
    quals: int = 0
    alignment: int = 0  # what an `aligned` attribute on a typedef puts in place of the type's own


class VoidType(Type):
    """It is never complete."""


class InvalidType(Type):
    """The type of what has had an error. Every check accepts it silently, so errors do not cascade."""

    is_complete = True
    size = alignment = WORD


@record
class IntegerType(Type):
    is_arithmetic = is_scalar = True

    name: str
    rank: int
    width: int
    signed: bool
    minimum: int = field(init=False)
    maximum: int = field(init=False)

    def __attrs_post_init__(self) -> None:
        self._measure()

    def _measure(self) -> None:
        size = 1 << ((self.width - 1) // 8).bit_length()
        self.set_size(size, size)
        self.minimum = -(1 << (self.width - 1)) if self.signed else 0
        self.maximum = self.minimum + (1 << self.width) - 1

    def wrap(self, value: int) -> int:
        """The value of this type that has the same low bits."""
        return (value - self.minimum) % (1 << self.width) + self.minimum


@record
class EnumType(IntegerType):
    keyword: ClassVar[str] = "enum"

    tag: str | None
    at: Token
    name: str = ""  # the first typedef name of an untagged one, for messages
    has_enumerators: bool = False  # one with a fixed type is complete before it has them
    underlying: IntegerType = field(init=False)
    rank: int = field(init=False)
    width: int = field(init=False)
    signed: bool = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.complete(UINT)
        self.is_complete = False

    def complete(self, underlying: IntegerType) -> None:
        self.underlying = underlying
        self.rank, self.width, self.signed = underlying.rank, underlying.width, underlying.signed
        self._measure()


@define(eq=False, repr=False, slots=False)
class FloatType(Type):
    is_arithmetic = is_scalar = True

    name: str
    rank: int
    width: int

    def __attrs_post_init__(self) -> None:
        self.set_size(self.width // 8, self.width // 8)


@record
class PointerType(Type):
    is_scalar = True

    target: Type
    quals: int = 0  # the target's
    target_alignment: int = 0  # as in `Qualified`

    def __attrs_post_init__(self) -> None:
        self.set_size(WORD, WORD)
        self.is_variably_modified = self.target.is_variably_modified


@record
class ArrayType(Type):
    element: Type
    length: int | None  # None if it is left out, or not a constant
    runtime_size: Expr | None = None

    def __attrs_post_init__(self) -> None:
        self.set_size((self.length or 0) * self.element.size, self.element.alignment)
        self.is_complete = self.length is not None or self.runtime_size is not None
        self.is_variably_modified = self.element.is_variably_modified or self.runtime_size is not None


@record
class VectorType(Type):
    element: IntegerType | FloatType
    lanes: int
    has_swizzles: bool = False  # made by `ext_vector_type`, not `vector_size`

    def __attrs_post_init__(self) -> None:
        size = self.element.size << (self.lanes - 1).bit_length()  # three lanes take the room of four
        self.set_size(size, size)


class ComplexType(Type):
    """Neither arithmetic nor scalar here, since it is two machine values. Make one with `complex_of`."""

    def __init__(self, element: Type) -> None:
        self.element = element
        self.set_size(2 * element.size, element.alignment)


complex_of = cache(ComplexType)


@record
class FunctionType(Type):
    result: Type
    parameters: tuple[Type, ...] | None  # None without a prototype
    is_variadic: bool = False

    def __attrs_post_init__(self) -> None:
        self.is_variably_modified = self.result.is_variably_modified


@record
class Field:
    name: str | None
    declared: Qualified
    at: Token
    type: Type = field(init=False)
    quals: int = field(init=False)
    alignment: int = field(init=False)
    bit_width: int | None = None
    requested_alignment: int = 0  # by `aligned` or `_Alignas`, which hold even in a packed struct
    is_packed: bool = False
    offset: int = 0
    unit_size: int = 0  # the bytes at `offset` through which a bit-field is read and written
    bit_offset: int = 0  # within those
    runtime_offset: Expr | None = None  # added to `offset`, after a variable-length member

    def __attrs_post_init__(self) -> None:
        self.type, self.quals, alignment = self.declared
        self.alignment = alignment or self.type.alignment

    @property
    def end_of_bits(self) -> int:
        """How many bytes from `offset` reach a bit-field's last bit."""
        return -(-(self.bit_offset + (self.bit_width or 0)) // 8)

    @property
    def is_padding(self) -> bool:
        return self.name is None and self.bit_width is not None


@record
class RecordType(Type):
    """A struct or a union."""

    keyword: str
    tag: str | None
    at: Token
    name: str = ""  # the first typedef name of an untagged one, for messages
    fields: list[Field] = field(factory=list)
    # The way to each name, through anonymous members.
    members: dict[str, tuple[Field, ...]] = field(factory=dict)
    has_const_member: bool = False
    has_flexible_member: bool = False
    is_transparent: bool = False

    @property
    def is_union(self) -> bool:
        return self.keyword == "union"


VOID = VoidType()
INVALID = InvalidType()
BOOL = IntegerType("_Bool", 0, 1, signed=False)
CHAR = IntegerType("char", 1, 8, signed=True)
SCHAR = IntegerType("signed char", 1, 8, signed=True)
UCHAR = IntegerType("unsigned char", 1, 8, signed=False)
SHORT = IntegerType("short", 2, 16, signed=True)
USHORT = IntegerType("unsigned short", 2, 16, signed=False)
INT = IntegerType("int", 3, 32, signed=True)
UINT = IntegerType("unsigned int", 3, 32, signed=False)
LONG = IntegerType("long", 4, 32, signed=True)
ULONG = IntegerType("unsigned long", 4, 32, signed=False)
LLONG = IntegerType("long long", 6, 64, signed=True)
ULLONG = IntegerType("unsigned long long", 6, 64, signed=False)
FLOAT = FloatType("float", 1, 32)
DOUBLE = FloatType("double", 2, 64)
LONG_DOUBLE = FloatType("long double", 3, 64)

SIZE, PTRDIFF, WCHAR = UINT, INT, INT
VOID_POINTER = PointerType(VOID)
STRING = PointerType(CHAR, CONST)
VA_LIST = VOID_POINTER

CHARACTERS = (CHAR, SCHAR, UCHAR)
UNSIGNED_OF = {CHAR: UCHAR, SCHAR: UCHAR, SHORT: USHORT, INT: UINT, LONG: ULONG, LLONG: ULLONG}


def integer_of_size(size: int, signed: bool) -> IntegerType:
    signed_type = {1: SCHAR, 2: SHORT, 4: INT, 8: LLONG}[size]
    return signed_type if signed else UNSIGNED_OF[signed_type]


def innermost_element(ctype: Type) -> Type:
    while isinstance(ctype, ArrayType):
        ctype = ctype.element
    return ctype


NULL_POINTER = PointerType(VOID)  # C23's `nullptr_t`, which is compatible with no other pointer
