"""Turns selects into branches, into whose arms code can then sink."""

from toolchain.analysis.patterns import is_single_use, made_by
from toolchain.edit.selects import branch_for
from toolchain.edit.sinking import sink_code
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I1
from toolchain.ir.values import Const


def run(function: Function) -> bool:
    changed = False
    # Backwards, so that each split moves only the instructions since the last.
    for inst in reversed(function.instructions()):
        if inst.op is ops.SELECT and inst.is_placed and not is_arithmetic(inst):
            branch_for(function, inst)
            changed = True
    if changed and function.module.options.opt_level != "0":
        sink_code(function)
    return changed


def is_arithmetic(select: Inst) -> bool:
    """Whether one or two instructions on the condition's bits do it, which beats a branch."""
    condition, if_true, if_false = select.args
    if condition.type is not I1:  # a vector's mask
        return True
    if any(made_by(arm, ops.SELECT) and is_single_use(arm) for arm in (if_true, if_false)):
        return False  # a branch would skip that one
    constants = [arm for arm in (if_true, if_false) if isinstance(arm, Const)]
    return len(constants) == 2 or (len(constants) == 1 and (constants[0].bits == 0 or select.type is I1))
