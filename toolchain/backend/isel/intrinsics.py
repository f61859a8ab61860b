"""Selects an intrinsic, by filling its instruction's operands from its arguments."""

from toolchain.analysis.threads import is_observable
from toolchain.backend.isel.context import Context
from toolchain.backend.mir.code import MInst
from toolchain.backend.mir.effects import ORDERED, PURE
from toolchain.ir.code import Inst
from toolchain.support.diagnostics import ToolError
from toolchain.target import registers
from toolchain.target.instruction import Instruction
from toolchain.target.intrinsics import BY_NAME


def intrinsic(context: Context, inst: Inst) -> None:
    row = context.row(inst.intrinsic.instruction)
    if row.implicit_results:
        context.emit(row.name, context.dest(inst), [context.register(arg) for arg in inst.args])
        return
    if inst.intrinsic.name not in BY_NAME:
        _custom(context, inst, row)
        return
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


def _custom(context: Context, inst: Inst, row: Instruction) -> None:
    """An instruction from a machine file, whose operands are all registers."""
    takers = [(user.result_index, user) for user in inst.users] if len(row.results) > 1 else [(0, inst)]
    wanted = [(index, context.wanted[user]) for index, user in takers if user in context.wanted]
    firsts = dict(reversed(wanted))
    dests = [firsts.get(index) or context.function.new_register() for index in range(len(row.results))]
    context.out.append(MInst(row, dests, list(map(context.register, inst.args)), 0, context.position))
    for index, dest in wanted:
        if dest != dests[index]:
            context.emit(context.machine.roles.move.name, dest, (dests[index],))


def _checked(inst: Inst, kind: str, number: int | None) -> int:
    if number is None:
        raise ToolError(f"the intrinsic '{inst.intrinsic.name}' needs a constant argument", inst.position)
    if kind == "g" and not 0 <= number < registers.GLOBAL_REGISTERS:
        last = registers.GLOBAL_REGISTERS - 1
        raise ToolError(f"there is no global register {number}: they are 0 to {last}", inst.position)
    return number
