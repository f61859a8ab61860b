"""Full unrolling of innermost loops whose trips can be counted at compile time.

The loop is first run on its constants alone, which gives the count and the size of what would be left. All
but the last trip are then peeled off. That is right whatever the count; `sccp` then finds the loop dead.
"""

from typing import NamedTuple

from toolchain.analysis.costs import code_size
from toolchain.analysis.loops import Loop
from toolchain.analysis.trial_run import Known, starting_constants, trial_run
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.module import Function

# The largest result for any loop; for one inside another, whose trips can then overlap and share values; and
# for one that folds a good share of its work.
_LIMITS = {"2": (160, 700, 1600), "3": (400, 1600, 4000)}
_COUNTING = 3  # instructions a trip
_GOOD_SHARE = 0.1
_MOST_TRIPS = 64
_MOST_COPIED = 6000  # instructions for one function, counted before they fold


class _Estimate(NamedTuple):
    trips: int
    size: int
    saved: int


def run(function: Function) -> bool:
    level = function.module.options.opt_level
    plans = []
    budget = _MOST_COPIED
    for loop in reachable_flow(function).loops.inner_first:
        if loop.height > 1 or not (start := starting_constants(loop)):
            continue
        rolled = code_size(loop.blocks)
        estimate = _estimate(loop, start, min(_MOST_TRIPS, budget // rolled + 1))
        if estimate and estimate.size <= _limit(level, loop, estimate, rolled) and can_copy(loop.blocks):
            plans.append((loop, estimate.trips - 1))
            budget -= rolled * (estimate.trips - 1)
    duplicator = Duplicator(function)
    for loop, count in plans:
        for _ in range(count):
            duplicator.copy_for(loop.blocks, loop.entries)
    return duplicator.finish() or bool(plans)


def _limit(level: str, loop: Loop, estimate: _Estimate, rolled: int) -> int:
    if level in ("s", "1"):
        return rolled
    plain, inner, folding = _LIMITS.get(level, _LIMITS["2"])
    if estimate.saved - _COUNTING * estimate.trips >= _GOOD_SHARE * (estimate.size + estimate.saved):
        return folding
    has_calls = any(inst.op is ops.CALL for block in loop.blocks for inst in block.insts)
    return inner if loop.parent and not has_calls else plain


def _estimate(loop: Loop, known: Known, most_trips: int) -> _Estimate | None:
    size = saved = 0
    for count in range(1, most_trips + 1):
        trip = trial_run(loop, known)
        size, saved = size + trip.size, saved + trip.saved
        if trip.following is None:
            return _Estimate(count, size, saved)
        if not trip.decides_exit:
            break
        known = trip.following
    return None
