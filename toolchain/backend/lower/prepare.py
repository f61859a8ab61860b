"""The last IR-to-IR step: the rewrites that let selection go block by block."""

from toolchain.backend.lower.selects import is_arithmetic, lower_select
from toolchain.backend.lower.steps import rebase_on_step
from toolchain.backend.lower.switches import lower_switch
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable, split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import PTR, VOID
from toolchain.ir.values import Const, i32
from toolchain.target import instructions, registers


def prepare(function: Function) -> None:
    remove_unreachable(function)
    for block in function.blocks:
        for phi in block.phis:
            rebase_on_step(phi)
    # Backwards, so that each split moves only the instructions since the last.
    for inst in reversed(function.instructions()):
        op = inst.op
        if op is ops.SELECT and inst.is_placed and not is_arithmetic(inst):
            lower_select(function, inst)
        elif op is ops.SWITCH:
            lower_switch(function, inst)
        elif op is ops.INTRINSIC and "g" in instructions.BY_NAME[inst.attr.instruction].operands:
            _name_global_register(function, inst)
        elif op is ops.ALLOCA and inst.attr.align > registers.STACK_ALIGNMENT:
            _align_at_run_time(inst)
    remove_unreachable(function)


def _name_global_register(function: Function, inst: Inst) -> None:
    """A global register's number is an immediate, so a computed one branches over them all."""
    if isinstance(inst.args[0], Const):
        return
    head = inst.block
    join = split_before(function, inst)
    builder = Builder(function.add_block(), position=inst.position)
    default = builder.unreachable().block
    cases, results = {}, []
    for number in range(registers.GLOBAL_REGISTERS):
        builder.block = cases[number] = function.add_block()
        results.append((builder.block, builder.intrinsic(inst.attr, [i32(number), *inst.args[1:]])))
        builder.jump(join)
    builder.block = head
    lower_switch(function, builder.switch(inst.args[0], default, cases))
    if inst.type is not VOID:
        inst.replace_uses(Builder.before(inst).phi(inst.type, results))
    inst.erase()


def _align_at_run_time(alloca: Inst) -> None:
    """The stack is less aligned than this slot, so take more and round the address up."""
    slot = alloca.attr
    slack = slot.align - registers.STACK_ALIGNMENT
    builder = Builder.before(alloca)
    room = builder.emit(ops.ALLOCA, PTR, attr=slot._replace(size=slot.size + slack, align=slot.align - slack))
    alloca.replace_with(builder.align(room, slot.align))
