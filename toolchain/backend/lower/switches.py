"""Turns each switch into a search by comparisons, whose leaves may be jump tables.

A switch that is left is a table: its value is known to lie between its first case and its last.
"""

from typing import NamedTuple

from toolchain.analysis.calls import calls_in, has_must_tail
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import i32
from toolchain.support.integers import signed, wrap

# A table costs about seven cycles, and a comparison two.
_FEWEST_IN_TABLE = 6
_MOST_IN_CHAIN = 3
_ENTRIES_PER_RUN = 10


class _Run(NamedTuple):
    """Consecutive values with one target."""

    low: int
    high: int
    target: Block


def run(function: Function) -> bool:
    switches = [block.terminator for block in function.blocks if block.terminator.op is ops.SWITCH]
    # In a function that has a table, the linker takes every computed jump for a use of one.
    may_use_table = not has_must_tail(calls_in(function))
    for switch in reversed(switches):
        _lower_switch(function, switch, may_use_table)
    remove_unreachable(function)
    return bool(switches)


def _lower_switch(function: Function, switch: Inst, may_use_table: bool) -> None:
    head = switch.block
    phis = {target: [(phi, phi.incoming(head)) for phi in target.phis] for target in switch.blocks}
    for target in phis:
        target.remove_incoming(head)
    search = _Search(function, switch, may_use_table)
    switch.erase()
    first_new = len(function.blocks)
    search.emit(head, _runs(switch), -(2**31), 2**31 - 1)
    for block in (head, *function.blocks[first_new:]):
        for target in dict.fromkeys(block.succs):
            for phi, value in phis.get(target, ()):
                phi.add_incoming(block, value)


def _runs(switch: Inst) -> list[_Run]:
    runs: list[_Run] = []
    cases = dict(zip(map(signed, switch.cases), switch.blocks[1:], strict=True))
    for value, target in sorted(cases.items()):
        if runs and runs[-1].target is target and runs[-1].high == value - 1:
            runs[-1] = runs[-1]._replace(high=value)
        elif target is not switch.blocks[0]:
            runs.append(_Run(value, value, target))
    return runs


def _suits_table(runs: list[_Run]) -> bool:
    return len(runs) >= _FEWEST_IN_TABLE and runs[-1].high - runs[0].low < _ENTRIES_PER_RUN * len(runs)


class _Search:
    def __init__(self, function: Function, switch: Inst, may_use_table: bool) -> None:
        self._function = function
        self._value = switch.args[0]
        self._default = switch.blocks[0]
        self._builder = Builder(switch.block, position=switch.position)
        self._may_use_table = may_use_table

    def emit(self, block: Block, runs: list[_Run], least: int, most: int) -> None:
        """Choose among `runs`, knowing that the value is from `least` to `most`."""
        builder = self._builder
        builder.block = block
        if len(runs) <= _MOST_IN_CHAIN:
            self._chain(runs, least, most)
        elif self._may_use_table and _suits_table(runs):
            table = self._function.add_block()
            self._test(_Run(runs[0].low, runs[-1].high, table), self._default, least, most)
            builder.block = table
            cases = {wrap(value): run.target for run in runs for value in range(run.low, run.high + 1)}
            builder.switch(self._value, self._default, cases)
        else:
            half = len(runs) // 2
            pivot = runs[half].low
            below, above = self._function.add_block(), self._function.add_block()
            builder.branch(builder.compare(ops.SLT, self._value, i32(pivot)), below, above)
            self.emit(below, runs[:half], least, pivot - 1)
            self.emit(above, runs[half:], pivot, most)

    def _chain(self, runs: list[_Run], least: int, most: int) -> None:
        for run in runs:
            rest = self._function.add_block()
            self._test(run, rest, least, most)
            self._builder.block = rest
            if run.low == least:
                least = run.high + 1
        self._builder.jump(self._default)

    def _test(self, run: _Run, otherwise: Block, least: int, most: int) -> None:
        builder, value = self._builder, self._value
        if run.low <= least and run.high >= most:
            builder.jump(run.target)
            return
        if run.low == run.high:
            inside = builder.compare(ops.EQ, value, i32(run.low))
        elif run.low <= least:
            inside = builder.compare(ops.SLE, value, i32(run.high))
        elif run.high >= most:
            inside = builder.compare(ops.SGE, value, i32(run.low))
        else:
            distance = builder.binary(ops.ADD, value, i32(-run.low)) if run.low else value
            inside = builder.compare(ops.ULE, distance, i32(run.high - run.low))
        builder.branch(inside, run.target, otherwise)
