"""Full unrolling of loops whose trips can be counted at compile time.

The loop is first run on its constants alone, which gives the count and the size of what would be left. All
but the last trip are then peeled off. That is right whatever the count; `sccp` then finds the loop dead.
Inner loops go first, unless it takes the outer loop's counter to count their trips.
"""

from toolchain.analysis.costs import code_size
from toolchain.analysis.loops import Loop
from toolchain.analysis.trial_run import Estimate, run_to_end, starting_constants
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.module import Function
from toolchain.opt.unrolling import MOST_ASKED_FOR, asked_count, is_hot, remark_done, set_count

# The largest result for any loop; for a hot one, whose trips can then overlap and share values; and for one
# that folds a good share of its work.
_LIMITS = {"2": (160, 700, 1600), "3": (400, 1600, 4000)}
_COUNTING = 3  # instructions a trip
_GOOD_SHARE = 0.1
_MOST_TRIPS = 64
_TALLEST_NEST = 3
_MOST_COPIED = 6000  # instructions for one function, counted before they fold


def run(function: Function) -> bool:
    plans = []
    copied = 0
    counted: set[Loop] = set()  # or holding a loop that is
    for loop in reachable_flow(function).loops.inner_first:
        if loop.height > _TALLEST_NEST or not counted.isdisjoint(loop.children):
            counted.add(loop)
            continue
        asked = asked_count(loop)
        if not (asked or function.module.options.unrolls) or not (start := starting_constants(loop)):
            continue
        rolled = code_size(loop.blocks)
        budget = (MOST_ASKED_FOR if asked else _MOST_COPIED) - copied
        estimate = run_to_end(loop, start, asked or _MOST_TRIPS, max(budget, 0) + rolled)
        if estimate is None:
            continue
        counted.add(loop)
        if (asked or estimate.size <= _limit(function, loop, estimate, rolled)) and can_copy(loop.blocks):
            plans.append((loop, estimate.trips))
            copied += rolled * (estimate.trips - 1)
    duplicator = Duplicator(function)
    for loop, trips in plans:
        remark_done(function, loop, f"completely: it has at most {trips} trips")
        set_count(loop, None)  # or an enclosing loop might take it for its own
        for _ in range(trips - 1):
            duplicator.copy_for(loop.blocks, loop.entries)
    return duplicator.finish() or bool(plans)


def _limit(function: Function, loop: Loop, estimate: Estimate, rolled: int) -> int:
    options = function.module.options
    if options.opt_level in ("s", "1"):
        return rolled
    plain, hot, folding = _LIMITS.get(options.opt_level, _LIMITS["2"])
    folds_much = estimate.saved - _COUNTING * estimate.trips >= _GOOD_SHARE * (estimate.size + estimate.saved)
    has_calls = any(inst.op is ops.CALL for block in loop.blocks for inst in block.insts)
    usual = hot if is_hot(loop, function) and not has_calls else plain
    return folding if folds_much and not loop.children else usual
