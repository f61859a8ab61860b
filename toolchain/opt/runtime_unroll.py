"""Unrolls a loop whose count is known only when it starts. The original stays, for the trips left over.

The unrolled loop runs while its counter is so far from the bound that the tests of a whole round would pass.
This is the last pass that could unroll a loop, so it also says why the others were left alone.
"""

from typing import NamedTuple

from toolchain.analysis.costs import code_size, takes_long
from toolchain.analysis.counters import UNSIGNED, ExitTest, exit_test
from toolchain.analysis.loops import Loop
from toolchain.analysis.ranges import Ranges, full_range
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.loops import add_header, delay_steps, offset_by
from toolchain.edit.rewiring import flow_with_preheaders, keep_only_edge
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before, split_edge
from toolchain.ir.code import LONGEST_UNROLL, Block, BranchHints, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I32
from toolchain.ir.values import Value
from toolchain.opt.unrolling import (
    DONE,
    MOST_ASKED_FOR,
    asked_count,
    is_hot,
    remark_done,
    remark_missed,
    set_count,
)
from toolchain.target.entries import ENTRIES

_FACTOR = 4
_LARGEST_BODY = {"2": 28, "3": 56}  # twice that, if the trips have a slow operation to overlap
_MOST_GROWTH = {"2": 1000, "3": 3000}  # for one function
_FEWEST_TRIPS = 8


class _Plan(NamedTuple):
    loop: Loop
    preheader: Block
    test: ExitTest
    factor: int
    may_wrap: bool  # as the bound is moved nearer


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    plans = []
    grown = 0
    ranges = None
    for loop in flow.loops.inner_first:
        asked = asked_count(loop)
        if asked == DONE:
            continue
        asked = None if asked == LONGEST_UNROLL else asked
        test, factor = exit_test(loop), asked or _FACTOR
        objection = _obstacle(function, loop, test, asked, grown)
        objection = objection or (None if asked else _objection(function, loop, grown))
        if test and not objection:
            ranges = ranges or Ranges(flow)
            preheader = flow.dominators.parent[loop.header]
            most_trips, may_wrap = _limits(test, factor, ranges, preheader)
            if asked or most_trips >= _FEWEST_TRIPS:
                plans.append(_Plan(loop, preheader, test, factor, may_wrap))
                grown += factor * code_size(loop.blocks)
                continue
        remark_missed(function, loop, objection or "it has too few trips")
    duplicator = Duplicator(function)
    for plan in plans:
        remark_done(function, plan.loop, f"{plan.factor} times, with a loop for the trips left over")
        _unroll(plan, duplicator)
    return duplicator.finish() or len(function.blocks) != block_count


def _obstacle(
    function: Function, loop: Loop, test: ExitTest | None, asked: int | None, grown: int
) -> str | None:
    """Why it cannot be unrolled, whatever the gain."""
    if asked == 1:
        return "a pragma forbids it"
    if not (asked or function.module.options.unrolls):
        return "-fno-unroll-loops forbids it"
    if loop.children:
        return "it holds another loop"
    if asked and grown + asked * code_size(loop.blocks) > MOST_ASKED_FOR:
        return f"{asked} copies of it would be too large"
    if not (test and test.strict):
        return "it does not end on a counter"
    if abs(test.counter.step) * (asked or _FACTOR) > full_range(test.bound.type)[1]:
        return "its steps are too long for its counter"
    return None if can_copy(loop.blocks) else "it cannot be copied"


def _objection(function: Function, loop: Loop, grown: int) -> str | None:
    """Why it is not worth unrolling."""
    level = function.module.options.opt_level
    if not function.module.options.may_grow:
        return f"-O{level} keeps code small"
    if not (is_hot(loop, function) or function.name in ENTRIES or level == "3"):
        return "no loop is seen to repeat it"
    insts = [inst for block in loop.blocks for inst in block.insts]
    if any(inst.op is ops.CALL or inst.op is ops.MATH for inst in insts):
        return "it makes a call"
    may_overlap = len(loop.blocks) == 1 and any(takes_long(inst.op, function.machine) for inst in insts)
    size, largest = code_size(loop.blocks), _LARGEST_BODY[level] * (2 if may_overlap else 1)
    if size > largest:
        return f"its size of {size} is over the limit of {largest}"
    return "the function has grown too much" if grown + _FACTOR * size > _MOST_GROWTH[level] else None


def _limits(test: ExitTest, factor: int, ranges: Ranges, preheader: Block) -> tuple[int, bool]:
    """About the most trips that there can be, and whether the bound is within a round of its type's end."""
    (_, start, step), (least, most) = test.counter, full_range(I32)
    if start.type is not I32 or test.op in UNSIGNED:
        return most, True
    first, last = (ranges.of(each, ranges.facts.at(preheader)) for each in (start, test.bound))
    if step > 0:
        longest, may_wrap = last[1] - first[0], last[0] - step * factor < least
    else:
        longest, may_wrap = first[1] - last[0], last[1] - step * factor > most
    return most if test.op is ops.NE else longest // abs(step), may_wrap


def _unroll(plan: _Plan, duplicator: Duplicator) -> None:
    loop, preheader, test, factor, may_wrap = plan
    function, header, step = duplicator.function, loop.header, test.counter.step
    strict = test.strict
    assert strict
    op = strict.op if test.op not in UNSIGNED else ops.ULT if step > 0 else ops.UGT
    set_count(loop, DONE)
    delay_steps(loop)

    # A round may start if the trip before it, or one imagined before the first, passes this nearer bound.
    ahead = Builder.before(preheader.terminator)
    distance = (factor - 1) * step - strict.slack
    near = offset_by(ahead, test.bound, -distance)
    before_first = offset_by(ahead, test.counter.start, test.offset - step)
    checks = [(before_first, near), (near, test.bound)] if may_wrap and distance else [(before_first, near)]
    entry = preheader
    for left, right in checks:
        following = split_edge(function, entry, header)
        _branch_or_enter(entry, Builder.before(entry.terminator).compare(op, left, right), following, header)
        entry = following

    top, new_phis = add_header(function, [entry], header)
    latch = top
    for count in range(factor):
        if count:
            keep_only_edge(latch, header)
        latch = duplicator.copy_for(loop.blocks, [latch])[loop.latches[0]]

    condition = latch.terminator.args[0]
    assert isinstance(condition, Inst)
    tested = condition.args[condition.args[0] is test.bound]
    build = Builder(latch, position=latch.terminator.position)
    leftover = split_before(function, latch.terminator)
    build.branch(build.compare(op, tested, near), top, leftover).hints = BranchHints(unroll=DONE)
    leftover.terminator.hints = BranchHints()
    for phi, new_phi in zip(header.phis, new_phis, strict=True):
        new_phi.add_incoming(latch, phi.incoming(leftover))


def _branch_or_enter(block: Block, condition: Value, following: Block, header: Block) -> None:
    """In place of a jump to `following`, which only jumps on to the header."""
    jump = block.terminator
    jump.erase()
    Builder(block, position=jump.position).branch(condition, following, header)
    for phi in header.phis:
        phi.add_incoming(block, phi.incoming(following))
