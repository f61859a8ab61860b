"""The order of the optimiser's passes on one function. A clean-up runs only after a pass that made work for it."""

from collections.abc import Callable

from toolchain.analysis.flow import flow_of
from toolchain.ir.module import Function
from toolchain.ir.passes import Pass
from toolchain.opt import passes

_UNROLL_ROUNDS = 3  # each takes one level of a nest
_THREADING_ROUNDS = 3


class Schedule:
    def __init__(self, function: Function, run_on: Callable[[Pass, Function], bool]) -> None:
        self._function = function
        self._run_on = run_on
        self._level = function.module.options.opt_level

    def run(self, *rows: Pass) -> bool:
        """Run them all. True if any changed the function."""
        return sum(self._run_on(row, self._function) for row in rows) > 0

    def build_ssa(self, unroll_vectors: Pass) -> None:
        """Cheap enough to run on every function, before it is measured for inlining."""
        self.run(passes.PROMOTE, unroll_vectors, passes.SROA)
        self._tidy()

    def after_inlining(self) -> None:
        self.run(passes.SROA)
        self._tidy()
        if self.run(passes.SROA):  # a pointer that was kept in a struct is now a value
            self._tidy()

    def optimise(self) -> None:
        """For the functions that are left once inlining is done."""
        self._remove_redundancy()
        self._straighten_branches()
        if flow_of(self._function).loops.inner_first:
            self._optimise_loops()
        if self.run(passes.CONDITIONS, passes.DIVIDE):
            self._tidy()
            self.run(passes.GVN, passes.HOIST)
        self.run(passes.DSE, passes.DCE, passes.CFG, passes.SINK)

    def _tidy(self) -> None:
        self.run(passes.SIMPLIFY)
        if self.run(passes.CFG) and self.run(passes.SIMPLIFY):
            self.run(passes.CFG)

    def _remove_redundancy(self) -> None:
        if self.run(passes.SCCP, passes.GVN, passes.FORWARD_LOADS):
            self._tidy()
            if self.run(passes.GVN) and self.run(passes.FORWARD_LOADS):
                self.run(passes.SIMPLIFY, passes.GVN)

    def _straighten_branches(self) -> None:
        for _ in range(_THREADING_ROUNDS):
            if not self.run(passes.THREAD_JUMPS, passes.IF_CONVERT):
                break
            self._tidy()

    def _optimise_loops(self) -> None:
        if self.run(passes.ROTATE):
            self._tidy()
        for _ in range(_UNROLL_ROUNDS):
            if not self.run(passes.UNROLL):
                break
            self.run(passes.SCCP, passes.CFG, passes.SIMPLIFY, passes.SROA)
            self._remove_redundancy()
            self._straighten_branches()
        self.run(passes.HOIST)
        if self._level in ("2", "3") and self.run(passes.PARTIAL_UNROLL):
            self._tidy()
            self._remove_redundancy()
