"""Tests whether any lane is set one lane at a time. That is no longer, and the first mostly decides."""

from toolchain.analysis.patterns import is_single_use, made_by
from toolchain.edit.rewiring import erase_with_operands, funnel
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, BranchHints, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const, Value, const, i32


def run(function: Function) -> bool:
    tests = []
    for block in function.blocks:
        match branch := block.terminator:
            case Inst(op=ops.BRANCH, args=[Inst(op=ops.EQ | ops.NE, args=[word, Const(bits=0)]) as test]):
                some, none = branch.blocks if test.op is ops.NE else branch.blocks[::-1]
                if some is not none and is_single_use(test) and len(_lanes_in(word)) > 1:
                    tests.append((branch, some, none, _lanes_in(word)))
    for each in tests:
        _split(function, *each)
    return bool(tests)


def _lanes_in(word: Value) -> list[Inst]:
    """The `getlane`s of which it is the `or`, if it is no more. Lane 0 is free, so it comes first."""
    lanes, pending = [], [word]
    while pending:
        value = pending.pop()
        if (joined := made_by(value, ops.OR)) and is_single_use(joined):
            pending += joined.args
        elif lane := made_by(value, ops.GET_LANE):
            lanes.append(lane)
        else:
            return []
    return sorted(lanes, key=lambda lane: lane.args[1] is not i32(0))


def _split(function: Function, branch: Inst, some: Block, none: Block, lanes: list[Inst]) -> None:
    head = branch.block
    some, none = funnel(function, [head], some), funnel(function, [head], none)
    operands = [list(lane.args) for lane in lanes]
    build = Builder(head, branch, branch.position)
    for number, (vector, index) in enumerate(operands, 1):
        following = none if number == len(operands) else function.add_block()
        lane = build.emit(ops.GET_LANE, lanes[0].type, (vector, index))
        test = build.branch(build.compare(ops.NE, lane, const(lane.type, 0)), some, following)
        if number > 1:  # lanes mostly agree, and this one is asked only as the first is clear
            test.hints = BranchHints(likely=False)
        build.block, build.anchor = following, None
    erase_with_operands(branch)
