"""Selects an intrinsic, by filling its instruction's operands from its arguments."""

from toolchain.analysis.threads import is_observable
from toolchain.backend.isel.context import Context
from toolchain.backend.mir.effects import (
    ORDERED,
    PURE,
)
from toolchain.ir.code import Inst
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers


def intrinsic(context: Context, inst: Inst) -> None:
    row = context.row(inst.intrinsic.instruction)
    args = list(inst.args)
    dest, uses, imm = None, [], 0
    if row.indexed_operand is not None:  # the special registers are the first of the file
        uses.append(0)
    for kind in row.operands:
        if kind == "d":
            dest = context.dest(inst)
        elif kind == "h":
            uses.append(context.constant(imm))
        elif kind == "r" and args:
            uses.append(context.register(args.pop(0)))
        elif kind in "ig":
            number = context.number(arg := args.pop(0))
            if number is None and uses:  # an offset from the operand before
                uses[-1] = context.compute(context.machine.roles.add.name, uses[-1], context.register(arg))
            else:
                imm = _checked(inst, kind, number)
    context.emit(row.name, dest, uses, imm, ORDERED if is_observable(inst) else PURE)


def _checked(inst: Inst, kind: str, number: int | None) -> int:
    if number is None:
        raise ToolError(f"the intrinsic '{inst.intrinsic.name}' needs a constant argument", inst.position)
    if kind == "g" and not 0 <= number < registers.GLOBAL_REGISTERS:
        last = registers.GLOBAL_REGISTERS - 1
        raise ToolError(f"there is no global register {number}: they are 0 to {last}", inst.position)
    return number
