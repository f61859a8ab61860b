"""The order of the passes on one function. A clean-up runs only after a pass that made work for it."""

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
        self._options = function.module.options
        self._may_grow = self._options.favours_speed

    def run(self, *rows: Pass) -> bool:
        """Run them all. True if any changed the function."""
        return sum(self._run_on(row, self._function) for row in rows) > 0

    def build_ssa(self, unroll_vectors: Pass) -> None:
        """Cheap enough to run on every function, before it is measured for inlining."""
        self.run(passes.CFG, passes.PROMOTE, unroll_vectors, passes.SROA)
        self._tidy()

    def after_inlining(self) -> None:
        self.run(passes.CFG, passes.SROA)
        self._tidy()
        if self.run(passes.CHOSEN_LOADS, passes.SROA):  # a pointer that was kept in a struct is now a value
            self._tidy()

    def optimise(self) -> None:
        """For the functions that are left once inlining is done."""
        if self.run(passes.CHOSEN_LOADS, passes.SROA, passes.CONSTANT_SLOTS, passes.TAIL_RECURSION):
            self._tidy()
        self._remove_redundancy()
        self._straighten_branches()
        has_loops = bool(flow_of(self._function).loops.inner_first)
        if has_loops:
            self._shape_loops()
        if self.run(passes.CONDITIONS, passes.DIVIDE):
            self._tidy()
            self.run(passes.GVN)
        if self.run(passes.NAN_GUARDS, passes.FAST_MATH if self._options.fast_math else passes.ZERO_SIGNS):
            self.run(passes.SIMPLIFY, passes.GVN)
        self.run(passes.PRE)
        if has_loops:
            self._lighten_loops()
        elif self.run(passes.REASSOCIATE):
            self.run(passes.SIMPLIFY, passes.GVN)
        self.run(passes.DSE, passes.DCE)
        if has_loops and self.run(passes.DEAD_LOOPS):
            self.run(passes.DCE)
        self.run(passes.CFG, passes.SINK)

    def _tidy(self) -> None:
        self.run(passes.SIMPLIFY)
        if self.run(passes.CFG) and self.run(passes.SIMPLIFY):
            self.run(passes.CFG)

    def _tidy_blocks(self) -> None:
        """Merging blocks first mostly saves the second `simplify`."""
        self.run(passes.CFG)
        self._tidy()

    def _remove_redundancy(self) -> None:
        if self.run(passes.SCCP, passes.GVN, passes.FORWARD_LOADS):
            self._tidy()
            if self.run(passes.GVN) and self.run(passes.FORWARD_LOADS):
                self.run(passes.SIMPLIFY, passes.GVN)

    def _straighten_branches(self) -> None:
        for _ in range(_THREADING_ROUNDS):
            if not self.run(passes.THREAD_JUMPS, passes.IF_CONVERT):
                break
            self._tidy_blocks()

    def _shape_loops(self) -> None:
        if self.run(passes.ROTATE):
            self._tidy_blocks()
            if self.run(passes.FORWARD_LOADS):  # the test that now guards a loop may repeat an earlier one
                self.run(passes.GVN, passes.THREAD_JUMPS)
        for _ in range(_UNROLL_ROUNDS):
            if not self.run(passes.UNROLL):
                break
            self.run(passes.SCCP, passes.CFG, passes.SIMPLIFY, passes.SROA)
            self._remove_redundancy()
            self._straighten_branches()
        if self._may_grow and self.run(passes.PEEL):
            self._remove_redundancy()
            self._straighten_branches()

    def _lighten_loops(self) -> None:
        self.run(passes.HOIST, passes.PROMOTE_IN_LOOPS)
        if self._may_grow and self.run(passes.UNSWITCH, passes.PARTIAL_UNROLL):
            self._tidy_blocks()
            self._remove_redundancy()
        if self.run(passes.REASSOCIATE):
            self.run(passes.SIMPLIFY, passes.GVN, passes.HOIST)
        if self.run(passes.STRENGTH, *[passes.POWERS_OF_TWO, passes.RECIPROCAL] * self._may_grow):
            self.run(passes.SIMPLIFY, passes.GVN, passes.HOIST)
