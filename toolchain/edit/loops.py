"""Putting a counted loop in the middle of a block."""

from collections.abc import Callable, Sequence

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const, Value, i32

# Given the values that a trip starts with, emits the trip and returns those that it ends with.
LoopBody = Callable[[Builder, Sequence[Value]], Sequence[Value]]


def repeat_before(
    function: Function, inst: Inst, count: Value, start: Sequence[Value], body: LoopBody
) -> Sequence[Value]:
    """Put a loop of `count` trips before `inst`, skipped for zero, and return the values that it leaves.

    This moves the rest of the block, so visit instructions backwards to stay linear.
    """
    head = inst.block
    loop = function.add_block()
    tail = split_before(function, inst)
    entering, inside, after = (
        Builder(head, None, inst.position),
        Builder(loop, None, inst.position),
        Builder(tail),
    )
    phis = [inside.phi(value.type, [(head, value)]) for value in (count, *start)]
    ends = body(inside, phis[1:])
    remaining = inside.binary(ops.ADD, phis[0], i32(-1))
    for phi, value in zip(phis, (remaining, *ends), strict=True):
        phi.add_incoming(loop, value)
    inside.branch(inside.compare(ops.NE, remaining, i32(0)), loop, tail)
    if isinstance(count, Const) and count.bits:
        entering.jump(loop)
        return ends
    entering.branch(entering.compare(ops.NE, count, i32(0)), loop, tail)
    return [after.phi(end.type, [(head, first), (loop, end)]) for first, end in zip(start, ends, strict=True)]
