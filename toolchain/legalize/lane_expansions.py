"""The operations on one register of lanes that the machine lacks, from those that it has."""

from toolchain.analysis.lanes import splat_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.ops import Op
from toolchain.ir.types import F32, I1, I32, Type, lane_of, vector
from toolchain.ir.values import Const, Undef, Value, VectorConst, float_const, i32, splat, vector_const
from toolchain.target.registers import LANES

WORDS, FLOATS, MASK = (vector(lane, LANES) for lane in (I32, F32, I1))
_SIGN, _INFINITY = 1 << 31, 0x7F800000
_SIGNED = {ops.ULT: ops.SLT, ops.ULE: ops.SLE, ops.UGT: ops.SGT, ops.UGE: ops.SGE}


def expand(build: Builder, inst: Inst) -> Value:
    op, a, b = inst.op, inst.args[0], inst.args[-1]
    match op:
        case ops.FREEZE:
            return splat(inst.type, 0) if isinstance(a, Undef) else a
        case ops.SHL:
            assert isinstance(b, VectorConst)
            factors = (i32(1 << count.bits % 32 if isinstance(count, Const) else 1) for count in b.lanes)
            return build.binary(ops.MUL, a, vector_const(tuple(factors)))
        case ops.NE:
            return _not(build, build.compare(ops.EQ, a, b))
        case ops.ULT | ops.ULE | ops.UGT | ops.UGE:
            return build.compare(
                _SIGNED[op], _masked(build, ops.XOR, a, _SIGN), _masked(build, ops.XOR, b, _SIGN)
            )
        case ops.TRUNC:
            return build.compare(ops.EQ, _masked(build, ops.AND, a, 1), splat(WORDS, 1))
        case ops.ZEXT | ops.SITOFP | ops.UITOFP:
            return build.select(a, splat(inst.type, _truth_as(op, inst.type)), splat(inst.type, 0))
        case ops.FNEG:
            return build.cast(ops.BITCAST, _masked(build, ops.XOR, a, _SIGN), FLOATS)
        case ops.FABS:
            return build.cast(ops.BITCAST, _masked(build, ops.AND, a, ~_SIGN), FLOATS)
        case ops.COPYSIGN:
            bits = build.binary(ops.OR, _masked(build, ops.AND, a, ~_SIGN), _masked(build, ops.AND, b, _SIGN))
            return build.cast(ops.BITCAST, bits, FLOATS)
        case ops.FMIN | ops.FMAX | ops.FMINNUM | ops.FMAXNUM:
            return _extreme(build, op, a, b)
    return _compare_floats(build, op, a, b)


def _truth_as(op: Op, type_: Type) -> int:
    return float_const(F32, -1.0 if op is ops.SITOFP else 1.0).bits if lane_of(type_) is F32 else 1


def _masked(build: Builder, op: Op, value: Value, bits: int) -> Value:
    return build.binary(op, build.cast(ops.BITCAST, value, WORDS), splat(WORDS, bits))


def _not(build: Builder, mask: Value) -> Value:
    return build.binary(ops.XOR, mask, splat(MASK, 1))


def _finite_constant(value: Value) -> int | None:
    known = splat_constant(value)
    return known.bits if known and known.bits & ~_SIGN < _INFINITY else None


def _or_nan(build: Builder, mask: Value, *values: Value) -> Value:
    for value in dict.fromkeys(values):
        if _finite_constant(value) is None:
            is_nan = build.compare(ops.SGT, _masked(build, ops.AND, value, ~_SIGN), splat(WORDS, _INFINITY))
            mask = is_nan if mask is splat(MASK, 0) else build.binary(ops.OR, mask, is_nan)
    return mask


def _extreme(build: Builder, op: Op, a: Value, b: Value) -> Value:
    is_first = build.compare(ops.FLT if op in (ops.FMIN, ops.FMINNUM) else ops.FGT, a, b)
    return build.select(_or_nan(build, is_first, b) if op in (ops.FMINNUM, ops.FMAXNUM) else is_first, a, b)


def _next_up(bits: int) -> int:
    return 1 if bits == _SIGN else bits - 1 if bits & _SIGN else bits + 1


def _compare_floats(build: Builder, op: Op, a: Value, b: Value) -> Value:
    if op is ops.FUNO:
        return _or_nan(build, splat(MASK, 0), a, b)
    if op in (ops.FEQ, ops.FNE):
        apart = build.binary(ops.OR, build.compare(ops.FLT, a, b), build.compare(ops.FGT, a, b))
        differs = _or_nan(build, apart, a, b)
        return differs if op is ops.FNE else _not(build, differs)
    low, high = (a, b) if op is ops.FLE else (b, a)
    # Against a constant, `<=` is `<` of the next float.
    if (bits := _finite_constant(high)) is not None:
        return build.compare(ops.FLT, low, splat(FLOATS, _next_up(bits)))
    if (bits := _finite_constant(low)) is not None:
        return build.compare(ops.FGT, high, splat(FLOATS, _next_up(bits ^ _SIGN) ^ _SIGN))
    return _not(build, _or_nan(build, build.compare(ops.FGT, low, high), low, high))
