"""Peels a first trip that its start makes partly constant, as a fixed eye does for the first of some rays."""

from toolchain.analysis.costs import code_size
from toolchain.analysis.counters import counter_of
from toolchain.analysis.trial_run import starting_constants, trial_run
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir.module import Function
from toolchain.opt.unrolling import asked_count

_LEAST_SAVED = 8
_LEAST_SHARE = 0.05
_MOST_GROWTH = 1500  # for one function


def run(function: Function) -> bool:
    plans = []
    budget = _MOST_GROWTH
    for loop in reachable_flow(function).loops.inner_first:
        if loop.height > 1 or loop.parent is None or asked_count(loop):
            continue
        # A loop that counts through a table gains the same on every trip, and little from one.
        start = {phi: value for phi, value in starting_constants(loop).items() if not counter_of(phi, loop)}
        if start and (size := code_size(loop.blocks)) <= budget:
            trip = trial_run(loop, start)
            if trip and trip.saved >= max(_LEAST_SAVED, _LEAST_SHARE * size) and can_copy(loop.blocks):
                plans.append(loop)
                budget -= size
    duplicator = Duplicator(function)
    for loop in plans:
        duplicator.copy_for(loop.blocks, loop.entries)
    return duplicator.finish()
