"""Identities of addresses and accesses. An address ends in its constant part, which the access can hold."""

from toolchain.analysis.addresses import offset_symbol, read_constant, split_offset
from toolchain.analysis.patterns import with_constant
from toolchain.analysis.threads import is_observable
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Options
from toolchain.ir.types import I32, integer
from toolchain.ir.values import Const, Constant, ConstExpr, Undef, Value, i32, undef
from toolchain.opt.rules.bitwise import with_same_bits
from toolchain.opt.rules.rewriting import Rule, become, binary
from toolchain.support.integers import mask


def _ptradd(inst: Inst, _: Options) -> Value | None:
    pointer, offset = inst.args
    if isinstance(offset, Const):
        if isinstance(pointer, Const):
            return binary(inst, ops.PTRADD, pointer, offset)
        if inner := with_constant(pointer, ops.PTRADD):
            inst.attr = None
            return become(inst, ops.PTRADD, inner[0], i32(inner[1].bits + offset.bits))
        return offset_symbol(pointer, offset) if offset.bits else pointer
    if part := with_constant(offset, ops.ADD):
        return _in_two_steps(inst, pointer, part[0], part[1].signed, 0)
    if isinstance(pointer, ConstExpr) or with_constant(pointer, ops.PTRADD):
        base, start = split_offset(pointer)
        if start and not isinstance(base, Const):
            return _in_two_steps(inst, base, offset, start, start)
    if isinstance(pointer, Const) and not pointer.bits:
        return Builder.before(inst).cast(ops.INTTOPTR, offset, inst.type)
    return None


def _in_two_steps(inst: Inst, base: Value, index: Value, constant: int, moved: int) -> Value:
    """(base + index) + constant, where the base is `moved` bytes before the pointer that it replaces."""
    build, bounds = Builder.before(inst), inst.bounds
    bounds = (bounds[0] + moved, bounds[1] + moved) if bounds and 0 <= moved < (1 << 32) - bounds[1] else None
    return build.ptradd(build.emit(ops.PTRADD, inst.type, (base, index), bounds), constant)


def _load(inst: Inst, _: Options) -> Value | None:
    if inst.is_volatile or not isinstance(inst.args[0], Constant):
        return None
    if inst.op is ops.LOAD:
        return read_constant(inst.args[0], inst.type)
    narrow = read_constant(inst.args[0], integer(8 * inst.access_size))
    return i32(narrow.bits) if isinstance(narrow, Const) else None


def _store(inst: Inst, _: Options) -> Value | None:
    address, value = inst.args
    if isinstance(value, Undef) and not is_observable(inst):
        return undef(inst.type)
    if inst.op is ops.STORE:
        return None
    simpler = with_same_bits(value, mask(8 * inst.access_size), inst)
    return simpler and become(inst, inst.op, address, simpler)


def _block_write(inst: Inst, _: Options) -> Value | None:
    to, source, size = inst.args
    if inst.is_volatile:
        return None
    if size is i32(0) or (to is source and not is_observable(inst)):
        return undef(inst.type)
    if size is i32(4) and inst.op is not ops.MEMSET:
        return become(inst, ops.STORE, to, Builder.before(inst).load(I32, source))
    return None


RULES: dict[ops.Op, Rule] = {
    ops.PTRADD: _ptradd,
    **dict.fromkeys(ops.LOADS, _load),
    **dict.fromkeys(ops.STORES, _store),
    **dict.fromkeys(ops.BLOCK_WRITES, _block_write),
}
