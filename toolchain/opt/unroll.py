"""Full unrolling of loops whose trips can be counted at compile time.

The loop is first run on its constants alone, which gives the count and the size of what would be left. All
but the last trip are then peeled off. That is right whatever the count; `sccp` then finds the loop dead.
Inner loops go first, unless it takes the outer loop's counter to count their trips.
"""

from collections.abc import Callable
from functools import cache

from toolchain.analysis.costs import code_size
from toolchain.analysis.counters import ExitTest, exit_test
from toolchain.analysis.loops import Loop
from toolchain.analysis.ranges import Ranges
from toolchain.analysis.travel import RelativeCount, relative_count
from toolchain.analysis.trial_run import Estimate, run_to_end, starting_constants
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import keep_only_edge, reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import BranchHints
from toolchain.ir.module import Function
from toolchain.ir.values import Constant
from toolchain.opt.unrolling import (
    DONE,
    MOST_ASKED_FOR,
    asked_count,
    is_hot,
    keep_odds,
    remark_done,
    set_count,
)
from toolchain.support.records import record

# The largest result for any loop; for a hot one, whose trips can then overlap and share values; and for one
# that folds a good share of its work.
_LIMITS = {"2": (160, 1200, 1600), "3": (400, 2400, 4000)}
_COUNTING = 3  # instructions a trip
_GOOD_SHARE = 0.1
_MOST_TRIPS = 100
_MANY_TRIPS = 8  # with fewer, an early exit is about as likely as not
_TALLEST_NEST = 3
_MOST_COPIED = 6000  # instructions for one function, counted before they fold


@record
class _Plan:
    loop: Loop
    estimate: Estimate
    relative: RelativeCount | None = None  # if it is not constants that decide the tests


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    ranges = cache(lambda: Ranges(flow))
    plans = []
    copied = 0
    counted: set[Loop] = set()  # or holding a loop that is
    for loop in flow.loops.inner_first:
        if loop.height > _TALLEST_NEST or not counted.isdisjoint(loop.children):
            counted.add(loop)
            continue
        asked = asked_count(loop)
        if asked == DONE or not (asked or function.module.options.unrolls):
            continue
        rolled = code_size(loop.blocks)
        budget = max((MOST_ASKED_FOR if asked else _MOST_COPIED) - copied, 0) + rolled
        if plan := _count(loop, asked or _MOST_TRIPS, budget, ranges):
            counted.add(loop)
            is_wanted = asked or plan.estimate.size <= _limit(function, loop, plan.estimate, rolled)
            if is_wanted and can_copy(loop.blocks):
                plans.append(plan)
                copied += rolled * (plan.estimate.trips - 1)
    duplicator = Duplicator(function)
    for plan in plans:
        remark_done(function, plan.loop, f"completely: it has at most {plan.estimate.trips} trips")
        _unroll(plan, duplicator)
    return duplicator.finish() or bool(plans)


def _count(loop: Loop, most_trips: int, budget: int, ranges: Callable[[], Ranges]) -> _Plan | None:
    test = exit_test(loop)
    may_end_soon = not test or len(loop.exits) > 1 or _may_fail_within(test, most_trips)
    if (
        estimate := may_end_soon
        and (start := starting_constants(loop))
        and run_to_end(loop, start, most_trips, budget)
    ):
        return _Plan(loop, estimate)
    if test is None or len(loop.entries) > 1 or any(asked_count(each) != DONE for each in loop.children):
        return None
    relative = relative_count(test, ranges, loop.entries[0])
    if not relative or relative.trips > most_trips:
        return None
    size = relative.trips * max(code_size(loop.blocks) - _COUNTING, 1)
    return _Plan(loop, Estimate(relative.trips, size, 0), relative) if size <= budget else None


def _may_fail_within(test: ExitTest, trips: int) -> bool:
    """Without a count it may still fail by wrapping, or on an address that a symbol gives."""
    return isinstance(test.bound, Constant) and (test.trip_count or 0) <= trips


def _unroll(plan: _Plan, duplicator: Duplicator) -> None:
    loop, latch = plan.loop, plan.loop.latches[0]
    set_count(loop, None)  # or an enclosing loop might take it for its own
    if plan.estimate.trips >= _MANY_TRIPS:
        keep_odds(loop)
    for _ in range(plan.estimate.trips - 1):
        copies = duplicator.copy_for(loop.blocks, loop.entries)
        if plan.relative:
            keep_only_edge(copies[latch], loop.header)
    if plan.relative:
        last = duplicator.copy_for(loop.blocks, loop.entries)[latch]
        set_count(loop, DONE)  # it is left for a counter that wraps
        last.terminator.hints = BranchHints(likely=last.succs[0] is not loop.header)
        if plan.relative.is_last:
            keep_only_edge(last, next(succ for succ in last.succs if succ is not loop.header))


def _limit(function: Function, loop: Loop, estimate: Estimate, rolled: int) -> int:
    options = function.module.options
    if options.opt_level in ("s", "1"):
        return rolled
    plain, hot, folding = _LIMITS.get(options.opt_level, _LIMITS["2"])
    folds_much = estimate.saved - _COUNTING * estimate.trips >= _GOOD_SHARE * (estimate.size + estimate.saved)
    has_calls = any(inst.op is ops.CALL for block in loop.blocks for inst in block.insts)
    usual = hot if is_hot(loop, function) and not has_calls else plain
    return folding if folds_much and not loop.children else usual
