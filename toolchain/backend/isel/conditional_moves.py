"""Selects a conditional move, which overwrites one of the two values."""

from toolchain.backend.isel.context import Context
from toolchain.ir import ops
from toolchain.ir.code import Inst, Local
from toolchain.ir.values import TRUE, Const, Value


def conditional_move(context: Context, inst: Inst, dest: int) -> None:
    test, if_set, if_clear = inst.args
    match test:
        case Inst(op=ops.NE, args=[word, Const(bits=0)]):
            test = word
        case Inst(op=ops.EQ, args=[word, Const(bits=0)]):
            test, if_set, if_clear = word, if_clear, if_set
        case Inst(op=ops.XOR, args=[inner, other]) if other is TRUE:
            test, if_set, if_clear = inner, if_clear, if_set
    mnemonic, kept, moved = "movn", if_clear, if_set
    if _fitness(if_set, inst) > _fitness(if_clear, inst):
        mnemonic, kept, moved = "movz", if_set, if_clear
    context.emit(mnemonic, dest, [context.register(each) for each in (kept, moved, test)])


def _fitness(value: Value, select: Inst) -> tuple[bool, int]:
    """To be overwritten. Best is the variable that the result goes back to, then what little else reads."""
    is_variable = isinstance(value, Inst) and value.op is ops.PHI and value in select.users
    return is_variable, -len(value.users) if isinstance(value, Local) else -2
