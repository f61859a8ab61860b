"""Aligns the stack slots that want more than the stack has: each rounds its address up in extra room."""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import PTR
from toolchain.target.registers import STACK_ALIGNMENT


def run(function: Function) -> bool:
    allocas = [inst for inst in function.entry.insts if inst.op is ops.ALLOCA]
    overaligned = [inst for inst in allocas if inst.allocation.align > STACK_ALIGNMENT]
    for alloca in overaligned:
        _align_at_run_time(function, alloca)
    return bool(overaligned)


def _align_at_run_time(function: Function, alloca: Inst) -> None:
    slot = alloca.allocation
    roomier = slot._replace(size=slot.size + slot.align - STACK_ALIGNMENT, align=STACK_ALIGNMENT)
    builder = Builder.before(alloca)
    room = builder.emit(ops.ALLOCA, PTR, attr=roomier)
    builder.position = function.position
    alloca.replace_with(builder.align(room, slot.align))
