"""C's types, with the target's sizes.

A type has no qualifiers of its own: they belong to what has the type (a variable, a field, an lvalue, the
target of a pointer). So arithmetic types, structs, unions and enums are compared by identity. An array's
qualifiers are those of its elements.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from toolchain.frontend.sema.typed import Expr
    from toolchain.support.tokens import Token

CONST, VOLATILE, RESTRICT, GLOBAL = 1, 2, 4, 8
QUALIFIERS = {"const": CONST, "volatile": VOLATILE, "restrict": RESTRICT, "__global": GLOBAL}

WORD = 4
BIGGEST_ALIGNMENT = 8
MAX_ALIGNMENT = 1 << 16
MAX_TYPE_SIZE = (1 << 31) - 1


class Type:
    __slots__ = ("alignment", "is_complete", "is_variably_modified", "runtime_size", "size")
    is_arithmetic = False
    is_scalar = False

    def __init__(self, size: int | None, alignment: int) -> None:
        self.is_complete = size is not None
        self.size = size or 0
        self.alignment = alignment
        self.runtime_size: Expr | None = None  # stands in for `size` where that is not a constant
        self.is_variably_modified = False


class Qualified(NamedTuple):
    """What specifiers and declarators denote."""

    type: Type
    quals: int = 0
    alignment: int = 0  # what an `aligned` attribute on a typedef puts in place of the type's own


class VoidType(Type):
    __slots__ = ()


class InvalidType(Type):
    """The type of what has had an error. Every check accepts it silently, so errors do not cascade."""

    __slots__ = ()


class IntegerType(Type):
    __slots__ = ("maximum", "minimum", "name", "rank", "signed", "width")
    is_arithmetic = is_scalar = True

    def __init__(self, name: str, rank: int, width: int, signed: bool) -> None:
        size = 1 << ((width - 1) // 8).bit_length()
        super().__init__(size, size)
        self.name = name
        self.rank = rank
        self.width = width
        self.signed = signed
        self.minimum = -(1 << (width - 1)) if signed else 0
        self.maximum = self.minimum + (1 << width) - 1

    def wrap(self, value: int) -> int:
        """The value of this type that has the same low bits."""
        return (value - self.minimum) % (1 << self.width) + self.minimum


class EnumType(IntegerType):
    __slots__ = ("at", "tag", "underlying")
    keyword = "enum"

    def __init__(self, tag: str | None, at: Token) -> None:
        super().__init__("", UINT.rank, UINT.width, UINT.signed)
        self.is_complete = False
        self.tag = tag
        self.at = at
        self.underlying = UINT

    def complete(self, underlying: IntegerType) -> None:
        super().__init__(self.name, underlying.rank, underlying.width, underlying.signed)
        self.underlying = underlying


class FloatType(Type):
    __slots__ = ("name", "rank", "width")
    is_arithmetic = is_scalar = True

    def __init__(self, name: str, rank: int, width: int) -> None:
        super().__init__(width // 8, width // 8)
        self.name = name
        self.rank = rank
        self.width = width


class PointerType(Type):
    __slots__ = ("quals", "target")
    is_scalar = True

    def __init__(self, target: Type, quals: int = 0) -> None:
        super().__init__(WORD, WORD)
        self.target = target
        self.quals = quals  # the target's
        self.is_variably_modified = target.is_variably_modified


class ArrayType(Type):
    __slots__ = ("element", "length")

    def __init__(self, element: Type, length: int | None, runtime_size: Expr | None = None) -> None:
        super().__init__(None if length is None else length * element.size, element.alignment)
        self.element = element
        self.length = length  # None if it is left out, or not a constant
        self.runtime_size = runtime_size
        self.is_complete |= runtime_size is not None
        self.is_variably_modified = element.is_variably_modified or runtime_size is not None


class VectorType(Type):
    __slots__ = ("element", "has_swizzles", "lanes")

    def __init__(self, element: IntegerType | FloatType, lanes: int, has_swizzles: bool = False) -> None:
        size = element.size << (lanes - 1).bit_length()  # three lanes take the room of four
        super().__init__(size, size)
        self.element = element
        self.lanes = lanes
        self.has_swizzles = has_swizzles  # made by `ext_vector_type`, not `vector_size`


class FunctionType(Type):
    __slots__ = ("is_variadic", "parameters", "result")

    def __init__(self, result: Type, parameters: tuple[Type, ...] | None, is_variadic: bool = False) -> None:
        super().__init__(None, 1)
        self.result = result
        self.parameters = parameters  # None without a prototype
        self.is_variadic = is_variadic
        self.is_variably_modified = result.is_variably_modified


class Field:
    __slots__ = (
        *("alignment", "at", "bit_offset", "bit_width", "is_packed", "name", "offset", "quals"),
        *("requested_alignment", "runtime_offset", "type", "unit_size"),
    )

    def __init__(self, name: str | None, declared: Qualified, at: Token) -> None:
        self.name = name
        self.type = declared.type
        self.quals = declared.quals
        self.at = at
        self.bit_width: int | None = None
        self.alignment = declared.alignment or declared.type.alignment
        self.requested_alignment = 0  # by `aligned` or `_Alignas`, which hold even in a packed struct
        self.is_packed = False
        self.offset = 0
        self.unit_size = 0  # the bytes at `offset` through which a bit-field is read and written
        self.bit_offset = 0  # within those
        self.runtime_offset: Expr | None = None  # added to `offset`, after a variable-length member

    @property
    def end_of_bits(self) -> int:
        """How many bytes from `offset` reach a bit-field's last bit."""
        return -(-(self.bit_offset + (self.bit_width or 0)) // 8)

    @property
    def is_padding(self) -> bool:
        return self.name is None and self.bit_width is not None


class RecordType(Type):
    """A struct or a union."""

    __slots__ = (
        *("at", "fields", "has_const_member", "has_flexible_member", "is_transparent", "keyword", "members"),
        *("name", "tag"),
    )

    def __init__(self, keyword: str, tag: str | None, at: Token) -> None:
        super().__init__(None, 1)
        self.keyword = keyword
        self.tag = tag
        self.name = ""  # the first typedef name of an untagged one, for messages
        self.at = at
        self.fields: list[Field] = []
        self.members: dict[str, tuple[Field, ...]] = {}  # the way to each name, through anonymous members
        self.has_const_member = False
        self.has_flexible_member = False
        self.is_transparent = False

    @property
    def is_union(self) -> bool:
        return self.keyword == "union"


VOID = VoidType(None, 1)
INVALID = InvalidType(WORD, WORD)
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
