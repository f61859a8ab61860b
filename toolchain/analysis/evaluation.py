"""Running one instruction at compile time, on operands that are known."""

from collections.abc import Mapping, Sequence

from toolchain.analysis.addresses import offset_symbol, read_constant
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.fold import fold
from toolchain.ir.values import Const, Constant, Value


def evaluate(inst: Inst, args: Sequence[Value]) -> Constant | None:
    """What the instruction gives with these operands in place of its own, if that is a constant."""
    if not args or args[0].users is not None:
        return None
    op = inst.op
    if op.shape != "special":
        return fold(op, inst.type, args)
    if op is ops.PTRADD:
        return offset_symbol(args[0], args[1]) or fold(op, inst.type, args)
    if op is ops.LOAD and not inst.is_volatile:
        return read_constant(args[0], inst.type)
    if op is ops.SELECT and isinstance(args[0], Const):
        chosen = args[2 - args[0].bits]
        return chosen if isinstance(chosen, Constant) else None
    return None


def evaluate_with(inst: Inst, known: Mapping[Value, Value]) -> Constant | None:
    return evaluate(inst, [known.get(arg, arg) for arg in inst.args])


def target_for(terminator: Inst, value: Const) -> Block:
    """Where a branch or a switch goes for this value of its operand."""
    if terminator.op is ops.BRANCH:
        return terminator.blocks[1 - value.bits]
    cases = terminator.cases
    return terminator.blocks[cases.index(value.bits) + 1 if value.bits in cases else 0]
