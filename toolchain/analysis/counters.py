"""Induction variables, and the tests on them that end a loop."""

from typing import NamedTuple

from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import with_constant
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.fold import fold
from toolchain.ir.ops import Op
from toolchain.ir.types import I1
from toolchain.ir.values import FALSE, TRUE, Const, Value, const

UNSIGNED = (ops.ULT, ops.ULE, ops.UGT, ops.UGE)
_UPWARD = {ops.SLT: 0, ops.ULT: 0, ops.NE: 0, ops.SLE: 1, ops.ULE: 1}
_DOWNWARD = {ops.SGT: 0, ops.UGT: 0, ops.NE: 0, ops.SGE: -1, ops.UGE: -1}


class Counter(NamedTuple):
    """A phi of the header that each trip adds a constant to."""

    phi: Inst
    start: Value
    step: int


class StrictTest(NamedTuple):
    """A signed `<` or `>`, with the bound moved by `slack`."""

    op: Op
    slack: int


class ExitTest(NamedTuple):
    """The only latch goes round again while `op(tested, bound)` holds. `tested` is `counter + offset`."""

    counter: Counter
    offset: int
    op: Op
    bound: Value
    tested: Value

    @property
    def strict(self) -> StrictTest | None:
        """What it comes to if nothing wraps. None if the counter moves away from its bound."""
        op, slacks = (ops.SLT, _UPWARD) if self.counter.step > 0 else (ops.SGT, _DOWNWARD)
        return StrictTest(op, slacks[self.op]) if self.op in slacks else None

    @property
    def ends(self) -> bool:
        """Whether the test must fail in the end, even if the counter wraps."""
        step = self.counter.step
        if self.op is ops.NE:
            return step % 2 == 1 or self.trip_count is not None
        strict = (ops.SLT, ops.ULT) if step > 0 else (ops.SGT, ops.UGT)
        return (abs(step) == 1 and self.op in strict) or self.trip_count is not None

    @property
    def trip_count(self) -> int | None:
        """How often the body runs, if no other exit is taken."""
        (_, start, step), bound = self.counter, self.bound
        if not (isinstance(start, Const) and isinstance(bound, Const)):
            return None
        first = const(start.type, start.bits + self.offset)
        is_unsigned = self.op in UNSIGNED
        origin, goal = (first.bits, bound.bits) if is_unsigned else (first.signed, bound.signed)

        def holds(trip: int) -> Const | None:
            value = const(start.type, number := origin + trip * step)
            wraps = number != (value.bits if is_unsigned else value.signed)
            return None if wraps else fold(self.op, I1, (value, bound))

        if holds(0) is FALSE:
            return 1
        near = (goal - origin) // step
        for last in (near, near + 1):
            if last > 0 and self.op is not ops.EQ and holds(last - 1) is TRUE and holds(last) is FALSE:
                return last + 1
        return None


def is_invariant(value: Value, loop: Loop) -> bool:
    return not isinstance(value, Inst) or value.block not in loop.blocks


def counter_of(phi: Value, loop: Loop) -> Counter | None:
    if not (isinstance(phi, Inst) and phi.op is ops.PHI and phi.block is loop.header):
        return None
    starts: set[Value] = set()
    nexts: set[Value] = set()
    for pred, value in zip(phi.blocks, phi.args, strict=True):
        (nexts if pred in loop.blocks else starts).add(value)
    if len(starts) != 1 or len(nexts) != 1:
        return None
    base, step = split_step(nexts.pop())
    return Counter(phi, starts.pop(), step) if base is phi and step else None


def split_step(value: Value) -> tuple[Value, int]:
    """An integer or a pointer as another plus a constant."""
    stepped = with_constant(value, ops.ADD) or with_constant(value, ops.PTRADD)
    return (stepped[0], stepped[1].signed) if stepped else (value, 0)


def exit_test(loop: Loop) -> ExitTest | None:
    branch = loop.latches[0].terminator
    if len(loop.latches) > 1 or branch.op is not ops.BRANCH or all(each in loop for each in branch.blocks):
        return None
    condition = branch.args[0]
    if not isinstance(condition, Inst) or condition.op.shape != "int-compare":
        return None
    op = condition.op if branch.blocks[0] is loop.header else ops.NEGATED[condition.op]
    left, right = condition.args
    for tested, bound, relation in ((left, right, op), (right, left, ops.SWAPPED[op])):
        base, offset = split_step(tested)
        if is_invariant(bound, loop) and (counter := counter_of(base, loop)):
            return ExitTest(counter, offset, relation, bound, tested)
    return None
