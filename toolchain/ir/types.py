"""The IR's types. Each is made once, so `is` compares them.

There are no structs or arrays: memory is bytes, and a value is a scalar, a vector or several results.
"""

from functools import cache

from attrs import define, field

MAX_INTEGER_BITS = 4096
MAX_LANES = 1024


@define(eq=False, repr=False)
class Type:
    name: str
    bits: int
    size: int = field(init=False)  # the bytes that a load or a store touches

    def __attrs_post_init__(self) -> None:
        self.size = (self.bits + 7) // 8

    def __repr__(self) -> str:
        return self.name


class IntType(Type):
    """Signedness belongs to operations, not to types."""


class FloatType(Type):
    """IEEE 754 binary32 or binary64."""


class PointerType(Type):
    """There is one for each memory."""


class VectorType(Type):
    """In memory its lanes are packed, lane 0 first."""

    def __init__(self, lane: Type, count: int) -> None:
        super().__init__(f"<{count} x {lane}>", lane.bits * count)
        self.lane = lane
        self.count = count


class TupleType(Type):
    """Several results of one instruction. Only `extract` may use such a value."""

    def __init__(self, members: tuple[Type, ...]) -> None:
        super().__init__(f"({', '.join(member.name for member in members)})", 0)
        self.members = members


@cache
def integer(bits: int, /) -> IntType:
    return IntType(f"i{bits}", bits)


@cache
def vector(lane: Type, count: int, /) -> VectorType:
    return VectorType(lane, count)


@cache
def result_type(results: tuple[Type, ...], /) -> Type:
    """The type of an instruction that gives these results."""
    if len(results) > 1:
        return TupleType(results)
    return results[0] if results else VOID


def results_of(type_: Type) -> tuple[Type, ...]:
    if isinstance(type_, TupleType):
        return type_.members
    return () if type_ is VOID else (type_,)


def lane_of(type_: Type) -> Type:
    return type_.lane if isinstance(type_, VectorType) else type_


def with_lane(shape: Type, lane: Type) -> Type:
    """`lane`, or a vector of it if `shape` is a vector."""
    return vector(lane, shape.count) if isinstance(shape, VectorType) else lane


VOID = Type("void", 0)
I1, I8, I16, I32, I64 = (integer(bits) for bits in (1, 8, 16, 32, 64))
F32 = FloatType("f32", 32)
F64 = FloatType("f64", 64)
PTR = PointerType("ptr", 32)  # a byte address in the local store, or a function's instruction index
GPTR = PointerType("gptr", 32)  # a word address in main memory
