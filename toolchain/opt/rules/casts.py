"""Identities of conversions."""

from toolchain.analysis.bits import is_non_negative, possible_bits, sign_bits
from toolchain.analysis.patterns import made_by, with_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Options
from toolchain.ir.types import GPTR, I1, I32, IntType, PointerType
from toolchain.ir.values import ConstExpr, Undef, Value, const, undef
from toolchain.opt.rules.bitwise import with_same_bits
from toolchain.opt.rules.rewriting import Rule, become
from toolchain.support.integers import mask

_EXTENSIONS = (ops.ZEXT, ops.SEXT)
_REINTERPRETATIONS = (ops.BITCAST, ops.PTRTOINT, ops.INTTOPTR)


def _truncate(inst: Inst, _: Options) -> Value | None:
    x = inst.args[0]
    if not isinstance(x, Inst):
        return undef(inst.type) if isinstance(x, Undef) else None
    if x.op is ops.TRUNC or x.op in _EXTENSIONS:
        return Builder.before(inst).resize(x.args[0], inst.type, signed=x.op is ops.SEXT)
    simpler = with_same_bits(x, mask(inst.type.bits), inst)
    return simpler and become(inst, ops.TRUNC, simpler)


def _extend(inst: Inst, _: Options) -> Value | None:
    x = inst.args[0]
    if not isinstance(x, Inst):
        return const(inst.type, 0) if isinstance(x, Undef) else None
    if x.op is ops.ZEXT or x.op is inst.op:
        return become(inst, x.op, x.args[0])
    if inst.op is ops.ZEXT and (flag := _flag_tested(x)) and flag.type is inst.type:
        return flag if x.op is ops.NE else become(inst, ops.XOR, flag, 1)
    if x.op is ops.TRUNC and x.args[0].type is inst.type:
        if inst.op is ops.ZEXT:
            return become(inst, ops.AND, x.args[0], mask(x.type.bits))
        if sign_bits(x.args[0]) > inst.type.bits - x.type.bits:
            return x.args[0]
    return become(inst, ops.ZEXT, x) if inst.op is ops.SEXT and is_non_negative(x) else None


def _flag_tested(test: Inst) -> Value | None:
    """The value that it compares with 0, if that can only be 0 or 1."""
    compared = with_constant(test, ops.EQ) or with_constant(test, ops.NE)
    is_flag = compared and not compared[1].bits and possible_bits(compared[0]) == 1
    return compared[0] if compared and is_flag else None


def _reinterpret(inst: Inst, _: Options) -> Value | None:
    x, type_ = inst.args[0], inst.type
    if x.type.bits != type_.bits:
        return None
    if x.type is type_:
        return x
    if isinstance(x, Undef):
        return undef(type_)
    if isinstance(x, (Inst, ConstExpr)) and x.op in _REINTERPRETATIONS and x.args[0].type.bits == type_.bits:
        return become(inst, ops.BITCAST, x.args[0])
    if isinstance(x.type, IntType) and isinstance(type_, PointerType):
        return _to_pointer(inst, x)
    if inst.op is ops.BITCAST and isinstance(x.type, PointerType) and isinstance(type_, IntType):
        return become(inst, ops.PTRTOINT, x)
    return None


def _to_pointer(inst: Inst, x: Value) -> Value | None:
    """Main memory is reached through integers. A constant in one belongs in the access's offset."""
    if inst.type is GPTR and (offset := with_constant(x, ops.ADD)):
        return become(inst, ops.PTRADD, Builder.before(inst).cast(ops.INTTOPTR, offset[0], GPTR), offset[1])
    return become(inst, ops.INTTOPTR, x) if inst.op is ops.BITCAST else None


def _integer_to_float(inst: Inst, _: Options) -> Value | None:
    """The machine converts signed words only."""
    x = inst.args[0]
    if inst.op is ops.UITOFP and x.type is not I1 and is_non_negative(x):
        return become(inst, ops.SITOFP, x)
    if isinstance(x, Inst) and x.args and x.args[0].type is I32:
        if x.op is ops.SEXT and inst.op is ops.SITOFP:
            return become(inst, ops.SITOFP, x.args[0])
        if x.op is ops.ZEXT:
            return become(inst, ops.UITOFP, x.args[0])
    return None


def _narrow_float(inst: Inst, _: Options) -> Value | None:
    widened = made_by(inst.args[0], ops.FPEXT)
    return widened and widened.args[0]


RULES: dict[ops.Op, Rule] = {
    ops.TRUNC: _truncate,
    ops.SITOFP: _integer_to_float,
    ops.UITOFP: _integer_to_float,
    ops.FPTRUNC: _narrow_float,
    **dict.fromkeys(_EXTENSIONS, _extend),
    **dict.fromkeys(_REINTERPRETATIONS, _reinterpret),
}
