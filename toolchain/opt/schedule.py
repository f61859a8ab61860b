"""The order of the passes on one function. `passes.py` has the rules that it must keep.

A clean-up runs only after a pass that made work for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from attrs import frozen

from toolchain.analysis.flow import flow_of
from toolchain.ir.module import Function
from toolchain.ir.passes import Pass
from toolchain.opt.passes import (
    CFG,
    CONDITIONS,
    CONSTANT_SLOTS,
    DCE,
    DEAD_LOOPS,
    DIVIDE,
    DROP_BOUNDS,
    DSE,
    EXIT_TESTS,
    FAST_MATH,
    FORWARD_LOADS,
    GVN,
    HOIST,
    IF_CONVERT,
    INLINE_RECURSION,
    MERGE_BYTES,
    NARROW_COUNTERS,
    PARTIAL_UNROLL,
    PEEL,
    POWERS_OF_TWO,
    PRE,
    PROMOTE,
    PROMOTE_IN_LOOPS,
    REASSOCIATE,
    RECIPROCAL,
    REUSE_LOADS,
    ROTATE,
    RUNTIME_UNROLL,
    SCALE_PHIS,
    SCCP,
    SELECTS,
    SIMPLIFY,
    SINK,
    SPLIT_CASES,
    SROA,
    STRENGTH,
    STRINGS,
    SWITCH_TABLES,
    TAIL_RECURSION,
    THREAD_JUMPS,
    THREAD_STATES,
    UNMASK,
    UNROLL,
    UNSWITCH,
    WIDEN,
)  # fmt: skip


@frozen(eq=False, repr=False)
class Step:
    """Where `when` holds, runs all of `first`, and after a change `then`, for up to so many `rounds`."""

    first: list[Pass | Step]
    then: list[Pass | Step] = []  # noqa: RUF008
    rounds: int = 1
    when: Callable[[Function], bool] = lambda _: True


def _has_loops(function: Function) -> bool:
    return bool(flow_of(function).loops.inner_first)


def _has_nests(function: Function) -> bool:
    return any(loop.parent for loop in flow_of(function).loops.inner_first)


def _may_grow(function: Function) -> bool:
    return function.module.options.may_grow


def _has_fast_math(function: Function) -> bool:
    return function.module.options.fast_math


_TIDY = Step([SIMPLIFY, Step([CFG], then=[Step([SIMPLIFY], then=[CFG])])])
_TIDY_BLOCKS = Step([CFG, _TIDY])  # merging blocks first mostly saves the second `simplify`
_REMOVE_REDUNDANCY = Step(
    [SCCP, GVN, FORWARD_LOADS],
    then=[_TIDY, Step([GVN], then=[Step([FORWARD_LOADS], then=[SIMPLIFY, GVN])])],
)
_STRAIGHTEN = Step([THREAD_JUMPS, IF_CONVERT], then=[_TIDY_BLOCKS], rounds=3)
_SHARE_CHOICES = Step([SELECTS], then=[CFG, GVN], rounds=2)
_SHAPE_LOOPS = Step(
    [
        # The test that now guards a loop may repeat an earlier one.
        Step([ROTATE], then=[_TIDY_BLOCKS, Step([FORWARD_LOADS], then=[GVN, THREAD_JUMPS])]),
        # Each round takes one level of a nest.
        Step([UNROLL], then=[SCCP, CFG, SIMPLIFY, SROA, _REMOVE_REDUNDANCY, _STRAIGHTEN], rounds=4),
        Step([NARROW_COUNTERS], then=[SIMPLIFY]),
        Step([PEEL], then=[_REMOVE_REDUNDANCY, _STRAIGHTEN], when=_may_grow),
    ],
    when=_has_loops,
)
_UNSWITCH = Step([UNSWITCH], then=[SIMPLIFY, _TIDY_BLOCKS], rounds=2)
_VERSION_LOOPS = Step([POWERS_OF_TWO, _UNSWITCH, Step([RECIPROCAL], then=[_UNSWITCH])], when=_may_grow)
_LIGHTEN_LOOPS = Step(
    [
        Step([HOIST], then=[Step([SELECTS], then=[CFG, GVN, HOIST])]),
        Step([PROMOTE_IN_LOOPS], then=[FORWARD_LOADS, WIDEN, _TIDY_BLOCKS, GVN, HOIST]),
        DROP_BOUNDS,
        Step([PARTIAL_UNROLL], then=[_TIDY_BLOCKS, _REMOVE_REDUNDANCY]),
        Step([REASSOCIATE], then=[SIMPLIFY, GVN, HOIST]),
        Step([STRENGTH, EXIT_TESTS], then=[Step([SIMPLIFY, GVN, HOIST], when=_has_nests)]),
        Step([Step([SCALE_PHIS], then=[CFG]), _VERSION_LOOPS], then=[SIMPLIFY, GVN, HOIST]),
        Step([RUNTIME_UNROLL], then=[_TIDY_BLOCKS, GVN, Step([FORWARD_LOADS], then=[SIMPLIFY, GVN])]),
        Step([REUSE_LOADS], then=[SIMPLIFY, GVN], when=_may_grow),
    ],
    when=_has_loops,
)

# These are cheap enough to run on every function, before it is measured for inlining.
BUILD_SSA = Step([CFG, PROMOTE])
SPLIT_AGGREGATES = Step([SROA, _TIDY])
AFTER_INLINING = Step([CFG, SPLIT_AGGREGATES])
# For the functions that are left once inlining is done.
OPTIMISE = Step(
    [
        Step([STRINGS, SROA, CONSTANT_SLOTS, TAIL_RECURSION], then=[_TIDY]),
        Step([INLINE_RECURSION], then=[_TIDY_BLOCKS], when=_may_grow),
        _REMOVE_REDUNDANCY,
        _STRAIGHTEN,
        _SHAPE_LOOPS,
        Step([SPLIT_CASES], then=[_TIDY_BLOCKS, SROA, _TIDY], rounds=3, when=_may_grow),
        Step([SWITCH_TABLES, WIDEN, MERGE_BYTES], then=[SIMPLIFY, GVN]),
        Step([CONDITIONS, DIVIDE], then=[_TIDY, GVN]),
        Step([FAST_MATH], then=[SIMPLIFY, GVN], when=_has_fast_math),
        _SHARE_CHOICES,
        PRE,
        _LIGHTEN_LOOPS,
        Step([REASSOCIATE], then=[SIMPLIFY, GVN], when=lambda function: not _has_loops(function)),
        Step([MERGE_BYTES, UNMASK], then=[SIMPLIFY]),
        DSE,
        DCE,
        Step([DEAD_LOOPS], then=[DCE], when=_has_loops),
        Step([THREAD_STATES], then=[_TIDY_BLOCKS], when=_may_grow),
        CFG,
        SINK,
    ]
)


def run_steps(
    steps: Iterable[Pass | Step], function: Function, run_on: Callable[[Pass, Function], bool]
) -> bool:
    """True if any changed the function."""
    changed = False
    for step in steps:
        if isinstance(step, Pass):
            changed |= run_on(step, function)
        elif step.when(function):
            for _ in range(step.rounds):
                if not run_steps(step.first, function, run_on):
                    break
                run_steps(step.then, function, run_on)
                changed = True
    return changed


def passes_in(steps: Iterable[Pass | Step]) -> Iterator[Pass]:
    """In order, as if every condition held."""
    for step in steps:
        yield from [step] if isinstance(step, Pass) else passes_in([*step.first, *step.then])
