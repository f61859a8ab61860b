"""Unrolls a small loop of known length several times over, so that most trips neither count nor test."""

from toolchain.analysis.costs import code_size
from toolchain.analysis.counters import exit_test
from toolchain.analysis.loops import Loop
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import funnel, keep_only_edge, reachable_flow
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function

_LARGEST_RESULT = {"2": 128, "3": 256}
_MOST_COPIES = 8
_MOST_GROWTH = 1500  # for one function


def run(function: Function) -> bool:
    largest = _LARGEST_RESULT.get(function.module.options.opt_level, _LARGEST_RESULT["2"])
    plans = []
    budget = _MOST_GROWTH
    for loop in reachable_flow(function).loops.inner_first:
        test = exit_test(loop) if loop.height == 1 else None
        if test and (trips := test.trip_count) and can_copy(loop.blocks):
            size = code_size(loop.blocks)
            most = min(min(largest, budget) // size, _MOST_COPIES, trips // 2)
            if most > 1:
                # Trips left over must be peeled, which costs code.
                factor = min(range(most // 2 + 1, most + 1), key=lambda n: (trips % n, -n))
                plans.append((loop, factor, trips % factor))
                budget -= size * (factor + trips % factor)
    duplicator = Duplicator(function)
    for loop, factor, extra in plans:
        _unroll(loop, factor, extra, duplicator)
    return duplicator.finish()


def _unroll(loop: Loop, factor: int, extra: int, duplicator: Duplicator) -> None:
    """Peel trips behind a new header, and let the original, as the last of them, go back there."""
    header, (latch,) = loop.header, loop.latches
    _peel_untested(loop, extra, duplicator)
    entries = loop.entries
    top = funnel(duplicator.function, entries, header)
    new_phis = []
    for phi in header.phis:
        start = phi.incoming(top)
        if start not in top.phis:
            start = Builder(top).phi(phi.type, [(entry, start) for entry in entries])
            phi.set_arg(phi.blocks.index(top), start)
        new_phis.append(start)
    _peel_untested(loop, factor - 1, duplicator)
    for phi, new_phi in zip(header.phis, new_phis, strict=True):
        assert isinstance(new_phi, Inst)
        new_phi.add_incoming(latch, phi.incoming(latch))
    header.remove_incoming(latch)
    latch.terminator.replace_target(header, top)


def _peel_untested(loop: Loop, count: int, duplicator: Duplicator) -> None:
    for _ in range(count):
        copies = duplicator.copy_for(loop.blocks, loop.entries)
        keep_only_edge(copies[loop.latches[0]], loop.header)
