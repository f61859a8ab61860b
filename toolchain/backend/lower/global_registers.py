"""A global register's number is an immediate, so a computed one becomes a switch over them all."""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import VOID
from toolchain.ir.values import Const, i32
from toolchain.target.registers import GLOBAL_REGISTERS


def run(function: Function) -> bool:
    rows = function.machine.instructions
    intrinsics = [inst for inst in function.instructions() if inst.op is ops.INTRINSIC]
    numbered = [inst for inst in intrinsics if "g" in rows[inst.intrinsic.instruction].operands]
    computed = [inst for inst in numbered if not isinstance(inst.args[0], Const)]
    # Backwards, so that each split moves only the instructions since the last.
    for inst in reversed(computed):
        _switch_over_numbers(function, inst)
    return bool(computed)


def _switch_over_numbers(function: Function, inst: Inst) -> None:
    head = inst.block
    join = split_before(function, inst)
    builder = Builder(function.add_block(), position=inst.position)
    default = builder.unreachable().block
    cases, results = {}, []
    for number in range(GLOBAL_REGISTERS):
        builder.block = cases[number] = function.add_block()
        results.append((builder.block, builder.intrinsic(inst.intrinsic, [i32(number), *inst.args[1:]])))
        builder.jump(join)
    builder.block = head
    builder.switch(inst.args[0], default, cases)
    if inst.type is not VOID:
        inst.replace_uses(Builder.before(inst).phi(inst.type, results))
    inst.erase()
