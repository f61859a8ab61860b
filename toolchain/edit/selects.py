"""Turning a choice of values into a choice of ways."""

from toolchain.analysis.patterns import made_by
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value


def branch_for(function: Function, select: Inst) -> None:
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
    # A choice within one arm is then made only on that way.
    for each in group:
        for arm, value in zip(arms, chosen[each], strict=True):
            inner = made_by(value, ops.SELECT)
            if inner and inner.block is head and list(inner.users.values()) == [1]:
                inner.move_before(arm.terminator)
