"""Selects loads, stores and run-time stack allocation."""

from toolchain.analysis.threads import is_observable
from toolchain.backend.isel.context import ADDITIONS, Context
from toolchain.backend.mir.code import Address, Immediate
from toolchain.backend.mir.effects import IMMOVABLE, ORDERED, PURE, READS_LOCAL, TRAPS, WRITES_LOCAL, Effect
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Variable
from toolchain.ir.types import GPTR
from toolchain.ir.values import Value
from toolchain.target.registers import STACK_ALIGNMENT, STACK_POINTER, ZERO

_LOCAL = {
    ops.LOAD: "LWI",
    ops.LOAD8: "lbui",
    ops.LOAD16: "lhui",
    ops.STORE: "SWI",
    ops.STORE8: "sbi",
    ops.STORE16: "shi",
}
_INDEXED = {ops.LOAD: "LW", ops.STORE: "SW"}


def base_and_offset(context: Context, pointer: Value) -> tuple[int, Immediate]:
    base, offset = context.address(pointer)
    return context.function.base_for(offset) if base is None else context.register(base), offset


def load(context: Context, inst: Inst) -> None:
    dest = context.dest(inst)
    if inst.args[0].type is GPTR:
        base, offset = base_and_offset(context, inst.args[0])
        context.emit("LOAD", dest, (base,), offset)
        return
    op, uses, offset = _local_access(context, inst)
    context.emit(op, dest, uses, offset, ORDERED if is_observable(inst) else load_effect(inst, uses, offset))


def load_effect(inst: Inst, uses: tuple[int, ...], offset: Immediate) -> Effect:
    """No store changes a constant, and a load at a fixed place in one cannot fail."""
    if not (isinstance(offset, Address) and isinstance(offset.base, Variable) and offset.base.readonly):
        return READS_LOCAL
    fixed = uses == (ZERO,) and offset.base.is_final
    return PURE if fixed and 0 <= offset.offset <= offset.base.size - inst.access_size else TRAPS


def store(context: Context, inst: Inst) -> None:
    value = context.register(inst.args[1])
    if inst.args[0].type is GPTR:
        base, offset = base_and_offset(context, inst.args[0])
        context.emit("STORE", None, (base, value), offset)
    else:
        op, uses, offset = _local_access(context, inst)
        context.emit(op, None, (value, *uses), offset, ORDERED if is_observable(inst) else WRITES_LOCAL)


def _local_access(context: Context, inst: Inst) -> tuple[str, tuple[int, ...], Immediate]:
    base, offset = context.address(inst.args[0])
    if base is None:
        return _LOCAL[inst.op], (context.function.base_for(offset),), offset
    if offset == 0 and inst.op in _INDEXED and isinstance(base, Inst) and _is_only_an_address(base):
        return _INDEXED[inst.op], tuple(map(context.register, base.args)), 0
    return _LOCAL[inst.op], (context.register(base),), offset


def _is_only_an_address(inst: Inst) -> bool:
    """Whether this is a sum that need not be made, because each of its few users can add for itself."""
    if inst.op not in ADDITIONS or len(inst.users) > 4:
        return False
    return all(user.op in _INDEXED and user.args[0] is inst for user in inst.users)


def allocate(context: Context, inst: Inst) -> None:
    padded = context.compute("ADDI", context.register(inst.args[0]), imm=STACK_ALIGNMENT - 1)
    size = context.compute("ANDI", padded, imm=-STACK_ALIGNMENT)
    context.emit("SUB", STACK_POINTER, (STACK_POINTER, size), effect=IMMOVABLE)
    context.emit("ADDI", context.dest(inst), (STACK_POINTER,), Address(context.function.allocated), IMMOVABLE)


def save_stack(context: Context, inst: Inst) -> None:
    context.emit("ADDI", context.dest(inst), (STACK_POINTER,), 0, IMMOVABLE)


def restore_stack(context: Context, inst: Inst) -> None:
    context.emit("ADDI", STACK_POINTER, (context.register(inst.args[0]),), 0, IMMOVABLE)
