"""Evaluating operations on scalar constants, exactly as the machine and the runtime would."""

import math
import operator
from collections.abc import Callable, Sequence

from toolchain.ir import ops
from toolchain.ir.ops import Op
from toolchain.ir.types import Type, VectorType
from toolchain.ir.values import Const, Value, const, float_const
from toolchain.support import floats, integers

_ON_BITS: dict[Op, Callable[[int, int], int]] = {
    ops.ADD: operator.add, ops.PTRADD: operator.add, ops.SUB: operator.sub, ops.MUL: operator.mul,
    ops.AND: operator.and_, ops.OR: operator.or_, ops.XOR: operator.xor,
    ops.EQ: operator.eq, ops.NE: operator.ne,
    ops.ULT: operator.lt, ops.ULE: operator.le, ops.UGT: operator.gt, ops.UGE: operator.ge,
}  # fmt: skip
_ON_SIGNED: dict[Op, Callable[[int, int], int]] = {
    ops.SLT: operator.lt, ops.SLE: operator.le, ops.SGT: operator.gt, ops.SGE: operator.ge,
}  # fmt: skip
_ON_FLOATS: dict[Op, Callable[[float, float], float]] = {
    ops.FADD: operator.add, ops.FSUB: operator.sub, ops.FMUL: operator.mul, ops.FDIV: floats.divide,
    ops.FEQ: operator.eq, ops.FNE: operator.ne, ops.FUNO: lambda a, b: a != a or b != b,
    ops.FLT: operator.lt, ops.FLE: operator.le, ops.FGT: operator.gt, ops.FGE: operator.ge,
}  # fmt: skip


def fold(op: Op, type_: Type, args: Sequence[Value]) -> Const | None:
    """The result, or None if an operand is not a `Const` or the result is not defined."""
    if not args or isinstance(type_, VectorType):
        return None
    a, b = args[0], args[-1]
    if not (isinstance(a, Const) and isinstance(b, Const)):
        return None
    if op in _ON_BITS:
        return const(type_, _ON_BITS[op](a.bits, b.bits))
    if op in _ON_SIGNED:
        return const(type_, _ON_SIGNED[op](a.signed, b.signed))
    if op is ops.FREEZE:
        return a
    match op.shape:
        case "int-binary" | "int-unary":
            bits = _integer(op, a, b, type_.bits)
        case "float-compare":
            bits = int(_ON_FLOATS[op](a.as_float, b.as_float))
        case "float-binary" | "float-unary":
            return _float(op, a, b)
        case "cast":
            bits = _cast(op, a, type_.bits)
        case _:
            bits = None
    return None if bits is None else const(type_, bits)


def _integer(op: Op, a: Const, b: Const, width: int) -> int | None:
    match op:
        case ops.UDIV if b.bits:
            return a.bits // b.bits
        case ops.UREM if b.bits:
            return a.bits % b.bits
        case ops.SDIV if b.bits:
            return integers.divide(a.signed, b.signed)
        case ops.SREM if b.bits:
            return integers.remainder(a.signed, b.signed)
        case ops.SHL if b.bits < width:
            return a.bits << b.bits
        case ops.LSHR if b.bits < width:
            return a.bits >> b.bits
        case ops.ASHR if b.bits < width:
            return a.signed >> b.bits
        case ops.ROTL | ops.ROTR:
            left = (b.bits if op is ops.ROTL else -b.bits) % width
            return a.bits << left | a.bits >> (width - left)
        case ops.CLZ:
            return width - a.bits.bit_length()
        case ops.CTZ:
            return (a.bits & -a.bits).bit_length() - 1 if a.bits else width
        case ops.POPCOUNT:
            return a.bits.bit_count()
        case ops.BSWAP:
            return int.from_bytes(a.bits.to_bytes(a.type.size, "little"), "big")
    return None


def _float(op: Op, a: Const, b: Const) -> Const:
    type_ = a.type
    match op:
        case ops.FMIN:
            return a if a.as_float < b.as_float else b
        case ops.FMAX:
            return a if a.as_float > b.as_float else b
        case ops.FMINNUM | ops.FMAXNUM:
            return a if math.isnan(b.as_float) else _float(ops.FMIN if op is ops.FMINNUM else ops.FMAX, a, b)
        case ops.COPYSIGN:
            return const(type_, _float(ops.FABS, a, a).bits | b.bits & floats.sign_bit(type_.bits))
        case ops.FNEG:
            return const(type_, a.bits ^ floats.sign_bit(type_.bits))
        case ops.FABS:
            return const(type_, a.bits & ~floats.sign_bit(type_.bits))
        case ops.FSQRT:
            return float_const(type_, floats.square_root(a.as_float))
        case ops.FINVSQRT:
            return float_const(type_, floats.divide(1.0, _float(ops.FSQRT, a, a).as_float))
    return float_const(type_, _ON_FLOATS[op](a.as_float, b.as_float))


def _cast(op: Op, a: Const, width: int) -> int | None:
    match op:
        case ops.SEXT:
            return a.signed
        case ops.FPEXT | ops.FPTRUNC:
            return floats.from_float(a.as_float, width)
        case ops.SITOFP:
            return floats.from_integer(a.signed, width)
        case ops.UITOFP:
            return floats.from_integer(a.bits, width)
        case ops.FPTOSI | ops.FPTOUI:
            if not math.isfinite(a.as_float):
                return None
            whole = int(a.as_float)
            fitted = integers.signed(whole, width) if op is ops.FPTOSI else integers.wrap(whole, width)
            return whole if fitted == whole else None
    return a.bits
