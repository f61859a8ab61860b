"""Values, and the constants among them. Equal constants are one object, so `is` compares them."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from attrs import define, field

from toolchain.ir.ops import Op
from toolchain.ir.types import I1, I32, Type, VectorType, vector
from toolchain.support import floats, integers

if TYPE_CHECKING:
    from toolchain.ir.code import Inst


class Value:
    __slots__ = ("type",)
    type: Type
    users: dict[Inst, int] | None = None  # constants keep no list


class Constant(Value):
    __slots__ = ()


@define(eq=False, repr=False)
class Const(Constant):
    """An integer, a float or a numeric address, held as its unsigned bits. Make one with `const`."""

    type: Type
    bits: int
    signed: int = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.signed = integers.signed(self.bits, self.type.bits)

    @property
    def as_float(self) -> float:
        return floats.to_float(self.bits, self.type.bits)

    def __repr__(self) -> str:
        return f"{self.type} {self.signed}"


@define(eq=False, repr=False)
class Undef(Constant):
    """Any value, and maybe another at each use. Make one with `undef`."""

    type: Type


@define(eq=False, repr=False)
class VectorConst(Constant):
    """Make one with `vector_const`."""

    type: Type
    lanes: tuple[Constant, ...]


@define(eq=False, repr=False)
class ConstExpr(Constant):
    """Arithmetic, a comparison, a cast, a `select` or a `ptradd` of constants. Make one with `const_expr`."""

    op: Op
    type: Type
    args: tuple[Constant, ...]


_scalar = cache(Const)


def const(type_: Type, value: int) -> Const:
    """The scalar with these bits; `value` wraps."""
    return _scalar(type_, value & ((1 << type_.bits) - 1))


@cache
def i32(value: int, /) -> Const:
    return _scalar(I32, value & 0xFFFFFFFF)


def float_const(type_: Type, value: float) -> Const:
    return const(type_, floats.from_float(value, type_.bits))


@cache
def undef(type_: Type, /) -> Undef:
    return Undef(type_)


@cache
def vector_const(lanes: tuple[Constant, ...], /) -> VectorConst:
    return VectorConst(vector(lanes[0].type, len(lanes)), lanes)


@cache
def const_expr(op: Op, type_: Type, args: tuple[Constant, ...], /) -> ConstExpr:
    return ConstExpr(op, type_, args)


def splat(type_: Type, value: int) -> Constant:
    """`const`, in every lane if the type is a vector."""
    if isinstance(type_, VectorType):
        return vector_const((const(type_.lane, value),) * type_.count)
    return const(type_, value)


TRUE = const(I1, 1)
FALSE = const(I1, 0)
