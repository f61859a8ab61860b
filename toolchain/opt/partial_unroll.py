"""Unrolls a small loop of known length several times over, so that most trips neither count nor test.

A loop without a counter is unrolled only if a pragma asks, and then each trip keeps its test.
"""

from toolchain.analysis.costs import code_size
from toolchain.analysis.counters import exit_test
from toolchain.analysis.loops import Loop
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.loops import add_header, delay_steps
from toolchain.edit.rewiring import keep_only_edge, reachable_flow
from toolchain.ir.code import LONGEST_UNROLL
from toolchain.ir.module import Function, Options
from toolchain.opt.unrolling import DONE, MOST_ASKED_FOR, asked_count, remark_done, set_count
from toolchain.support.records import record

_LARGEST_RESULT = {"2": 192, "3": 384}
_MOST_COPIES = 8
_MOST_GROWTH = 1500  # for one function


@record
class _Plan:
    loop: Loop
    factor: int
    trips: int | None

    @property
    def peeled(self) -> int:
        return (self.trips or 0) % self.factor


def run(function: Function) -> bool:
    plans = []
    grown = 0
    for loop in reachable_flow(function).loops.inner_first:
        plan = _plan(loop, function.module.options, grown) if loop.height == 1 else None
        if plan and can_copy(loop.blocks):
            plans.append(plan)
            grown += code_size(loop.blocks) * (plan.factor + plan.peeled)
    duplicator = Duplicator(function)
    for plan in plans:
        remark_done(function, plan.loop, f"{plan.factor} times")
        _unroll(plan, duplicator)
    return duplicator.finish()


def _plan(loop: Loop, options: Options, grown: int) -> _Plan | None:
    test, asked = exit_test(loop), asked_count(loop)
    trips = test.trip_count if test else None
    if asked not in (None, LONGEST_UNROLL):
        assert asked is not None
        is_ours = trips >= asked if trips else not (test and test.strict)
        fits = grown + asked * code_size(loop.blocks) <= MOST_ASKED_FOR
        return _Plan(loop, asked, trips) if asked > 1 and is_ours and fits else None
    if not (trips and options.unrolls and options.may_grow):
        return None
    room = min(_LARGEST_RESULT[options.opt_level], _MOST_GROWTH - grown)
    most = min(room // code_size(loop.blocks), _MOST_COPIES, trips // 2)
    if most < 2:
        return None
    # Trips left over must be peeled, which costs code.
    return _Plan(loop, min(range(most // 2 + 1, most + 1), key=lambda n: (trips % n, -n)), trips)


def _unroll(plan: _Plan, duplicator: Duplicator) -> None:
    """Peel trips behind a new header, and let the original, as the last of them, go back there."""
    loop, header = plan.loop, plan.loop.header

    def peel(count: int) -> None:
        for _ in range(count):
            copies = duplicator.copy_for(loop.blocks, loop.entries)
            if plan.trips:
                keep_only_edge(copies[loop.latches[0]], header)

    set_count(loop, DONE)
    if plan.trips:
        delay_steps(loop)
    peel(plan.peeled)
    top, new_phis = add_header(duplicator.function, loop.entries, header)
    peel(plan.factor - 1)
    for latch in loop.latches:
        for phi, new_phi in zip(header.phis, new_phis, strict=True):
            new_phi.add_incoming(latch, phi.incoming(latch))
        header.remove_incoming(latch)
        latch.terminator.replace_target(header, top)
