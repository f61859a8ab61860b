"""Tests, as branches and as `i1` values."""

from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.sema.typed import Compare, Expect, Expr, IntConstant, Logical, Not
from toolchain.ir import ops
from toolchain.ir.code import Block
from toolchain.ir.types import I1
from toolchain.ir.values import FALSE, TRUE, Const, Value, const


def branch(frame: Frame, test: Expr, yes: Block, no: Block, likely: bool | None = None) -> None:
    """Ends the current block."""
    build = frame.build
    if isinstance(test, Logical):
        # A likely `&&` has only likely parts, but an unlikely one says nothing about any.
        shared = likely if likely == test.is_and else None
        for part in test.tests[:-1]:
            rest = frame.function.add_block()
            branch(frame, part, rest if test.is_and else yes, no if test.is_and else rest, shared)
            build.block = rest
        branch(frame, test.tests[-1], yes, no, likely)
    elif isinstance(test, Not):
        branch(frame, test.test, no, yes, None if likely is None else not likely)
    elif isinstance(test, Expect):
        branch(frame, test.value, yes, no, test.likely)
    elif isinstance(condition := truth(frame, test), Const):
        build.jump(yes if condition.bits else no)
    else:
        build.branch(condition, yes, no, likely)


def truth(frame: Frame, test: Expr) -> Value:
    """An `i1`, or for a comparison of vectors a vector of them."""
    build = frame.build
    match test:
        case Compare():
            left, right = frame.value(test.left), frame.value(test.right)
            if test.op.shape == "float-compare":  # which may become a call
                build.position = test.at.position
            return build.compare(test.op, left, right)
        case IntConstant():
            return const(I1, test.value)
        case Not():
            return build.binary(ops.XOR, truth(frame, test.test), TRUE)
        case Expect():
            return truth(frame, test.value)
    assert isinstance(test, Logical)
    end = frame.function.add_block()
    for part in test.tests[:-1]:
        rest = frame.function.add_block()
        branch(frame, part, rest if test.is_and else end, end if test.is_and else rest)
        build.block = rest
    incoming = [(block, FALSE if test.is_and else TRUE) for block in end.preds]
    last = truth(frame, test.tests[-1])
    last_block = build.block
    frame.enter(end)
    return build.phi(I1, [*incoming, (last_block, last)])
