"""Unrolls a loop whose count is known only when it starts. The original stays, for the trips left over.

The unrolled loop runs while its counter is so far from the bound that the tests of a whole round would pass.
This is the last pass that could unroll a loop, so it also says why the others were left alone.
"""

from typing import NamedTuple

from toolchain.analysis.costs import code_size, takes_long
from toolchain.analysis.counters import UNSIGNED, ExitTest, exit_test
from toolchain.analysis.flow import Flow
from toolchain.analysis.induction import linear_values
from toolchain.analysis.loops import Loop
from toolchain.analysis.ranges import Ranges, full_range
from toolchain.analysis.travel import Travel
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
_SHORT_REACH = 1 << 24  # an address cannot wrap in so little


class _Plan(NamedTuple):
    loop: Loop
    preheader: Block
    test: ExitTest
    factor: int
    may_wrap: bool  # in its first round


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
        test = exit_test(loop)
        objection = _obstacle(function, loop, test, asked, grown)
        objection = objection or (None if asked else _objection(function, loop, grown))
        if test and not objection:
            ranges = ranges or Ranges(flow)
            if plan := _plan(loop, test, asked, flow, ranges):
                plans.append(plan)
                grown += plan.factor * code_size(loop.blocks)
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


def _plan(loop: Loop, test: ExitTest, asked: int | None, flow: Flow, ranges: Ranges) -> _Plan | None:
    """None if it has too few trips."""
    (_, start, step), factor = test.counter, asked or _FACTOR
    preheader = flow.dominators.parent[loop.header]
    first_round = (test.offset - step, test.offset + step * (factor - 1))  # as offsets from the start
    is_safe = False
    if start.type is I32:
        first, last = (ranges.of(each, ranges.facts.at(preheader)) for each in (start, test.bound))
        longest = last[1] - first[0] if step > 0 else first[1] - last[0]
        if not asked and test.op not in (ops.NE, *UNSIGNED) and longest < _FEWEST_TRIPS * abs(step):
            return None
        least, most = (0, full_range(I32)[1]) if test.op in UNSIGNED else full_range(I32)
        is_safe = least <= first[0] + min(first_round) and first[1] + max(first_round) <= most
    if not is_safe and test.op not in UNSIGNED and max(map(abs, first_round)) < _SHORT_REACH:
        is_safe = Travel(loop, test, linear_values(loop), flow, ranges).counts_addresses()
    return _Plan(loop, preheader, test, factor, may_wrap=not is_safe)


def _unroll(plan: _Plan, duplicator: Duplicator) -> None:
    loop, preheader, test, factor, may_wrap = plan
    function, header, step = duplicator.function, loop.header, test.counter.step
    strict = test.strict
    assert strict
    op = strict.op if test.op not in UNSIGNED else ops.ULT if step > 0 else ops.UGT
    set_count(loop, DONE)
    delay_steps(loop)

    # A round may start if the trip before it, or one imagined before the first, is this far from the bound.
    distance = (factor - 1) * step - strict.slack
    ahead = Builder.before(preheader.terminator)
    reached = offset_by(ahead, test.counter.start, test.offset - step + distance)
    checks = [(reached, test.bound)]
    if may_wrap and distance:
        checks.append((offset_by(ahead, test.counter.start, test.offset - step), reached))
    entry = preheader
    for left, right in checks:
        following = split_edge(function, entry, header)
        _branch_or_enter(entry, Builder.before(entry.terminator).compare(op, left, right), following, header)
        entry = following

    near = offset_by(Builder.before(entry.terminator), test.bound, -distance)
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
