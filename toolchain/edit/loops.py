"""Making a counted loop, changing how one starts and ends, and computing what its counters start from."""

from collections.abc import Callable, Sequence

from toolchain.analysis.counters import counter_of
from toolchain.analysis.induction import Sum
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_single_use
from toolchain.edit.rewiring import funnel
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.ops import Op
from toolchain.ir.types import I32, IntType
from toolchain.ir.values import Const, Value, const, i32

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


def add_header(function: Function, entries: Sequence[Block], header: Block) -> tuple[Block, list[Inst]]:
    """A block between these entries and the header, with a twin of each of its phis, ready for latches."""
    incoming = [[(entry, phi.incoming(entry)) for entry in entries] for phi in header.phis]
    top = funnel(function, entries, header)
    merged = top.phis
    new_phis = []
    for phi, inputs in zip(header.phis, incoming, strict=True):
        new_phis.append(Builder(top).phi(phi.type, inputs))
        phi.set_arg(phi.blocks.index(top), new_phis[-1])
    for phi in merged:
        phi.erase()
    return top, new_phis


def set_exit_test(loop: Loop, op: Op, tested: Value, bound: Value) -> Value:
    """Have the only latch go round again while this holds. Returns its old condition."""
    branch = loop.latches[0].terminator
    (old,) = branch.args
    relation = op if branch.blocks[0] is loop.header else ops.NEGATED[op]
    branch.set_arg(0, Builder.before(branch).compare(relation, tested, bound))
    return old


def offset_by(build: Builder, value: Value, amount: int) -> Value:
    """An integer or a pointer plus a constant."""
    if amount and isinstance(value.type, IntType):
        return build.binary(ops.ADD, value, const(value.type, amount))
    return build.ptradd(value, amount)


def evaluate_sum(build: Builder, terms: Sum) -> Value:
    total: Value = i32(0)
    for values, coefficient in sorted(terms.items(), key=lambda item: not item[0]):
        product: Value = values[0] if values else i32(1)
        for factor in (*values[1:], i32(coefficient)):
            product = product if factor is i32(1) else build.binary(ops.MUL, product, factor)
        total = plus(build, total, product)
    return total


def plus(build: Builder, left: Value, right: Value) -> Value:
    """Either may be a pointer."""
    if right.type is not I32 or left is i32(0):
        left, right = right, left
    if left.type is not I32:
        return build.ptradd(left, right)
    return left if right is i32(0) else build.binary(ops.ADD, left, right)


def delay_steps(loop: Loop) -> None:
    """Step last the counters whose new value only the next trip needs, so that it can replace the old one."""
    end = loop.latches[0].terminator
    for phi in loop.header.phis:
        following = phi.incoming(end.block)
        if counter_of(phi, loop) and isinstance(following, Inst) and is_single_use(following):
            following.move_before(end)
