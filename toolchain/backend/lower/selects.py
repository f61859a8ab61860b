"""Turns selects into branches, since the machine has no conditional move."""

from toolchain.edit.sinking import sink_code
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I1
from toolchain.ir.values import Const, Value


def run(function: Function) -> bool:
    changed = False
    # Backwards, so that each split moves only the instructions since the last.
    for inst in reversed(function.instructions()):
        if inst.op is ops.SELECT and inst.is_placed and not is_arithmetic(inst):
            _lower_select(function, inst)
            changed = True
    if changed and function.module.options.opt_level != "0":
        sink_code(function)
    return changed


def is_arithmetic(select: Inst) -> bool:
    """Whether one or two instructions on the condition's bits do it, which beats a branch."""
    _, if_true, if_false = select.args
    constants = [arm for arm in (if_true, if_false) if isinstance(arm, Const)]
    return len(constants) == 2 or (len(constants) == 1 and (constants[0].bits == 0 or select.type is I1))


def _lower_select(function: Function, select: Inst) -> None:
    """Also takes the selects on the same condition just before it, which then share its branch."""
    condition = select.args[0]
    group = [select]
    while (earlier := group[-1].prev) and earlier.op is ops.SELECT and earlier.args[0] is condition:
        group.append(earlier)

    head = select.block
    join = split_before(function, group[-1])
    arms = function.add_block(), function.add_block()
    Builder(head, position=select.position).branch(condition, *arms)
    for arm in arms:
        Builder(arm, position=select.position).jump(join)

    chosen: dict[Value, list[Value]] = {}
    for each in reversed(group):
        chosen[each] = [chosen[arg][n] if arg in chosen else arg for n, arg in enumerate(each.args[1:])]
    for each in group:
        incoming = list(zip(arms, chosen[each], strict=True))
        each.replace_with(Builder.before(each).phi(each.type, incoming))
