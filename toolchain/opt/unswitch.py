"""Unswitching: a small loop that tests an invariant condition on every trip gets a copy for each outcome."""

from toolchain.analysis.costs import code_size
from toolchain.analysis.counters import is_invariant
from toolchain.analysis.flow import Flow
from toolchain.analysis.loops import Loop
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block
from toolchain.ir.module import Function
from toolchain.opt.cloning import Duplicator, ValueMap, can_copy
from toolchain.opt.editing import flow_with_preheaders, keep_only_edge

_LARGEST_LOOP = {"2": 60, "3": 200}
_MOST_GROWTH = 1000  # for one function


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    largest = _LARGEST_LOOP.get(function.module.options.opt_level, _LARGEST_LOOP["2"])
    budget = _MOST_GROWTH
    plans = []
    for loop in flow.loops.inner_first:
        if loop.height == 1 and (test := _invariant_test(loop, flow)):
            size = code_size(loop.blocks)
            if size <= min(largest, budget) and can_copy(loop.blocks):
                plans.append((loop, test))
                budget -= size
    duplicator = Duplicator(function)
    for loop, test in plans:
        _unswitch(loop, test, duplicator)
    return duplicator.finish() or len(function.blocks) != block_count


def _invariant_test(loop: Loop, flow: Flow) -> Block | None:
    for block in loop.blocks:
        branch = block.terminator
        is_invariant_branch = branch.op is ops.BRANCH and is_invariant(branch.args[0], loop)
        if is_invariant_branch and all(flow.dominators.dominates(block, latch) for latch in loop.latches):
            return block
    return None


def _unswitch(loop: Loop, test: Block, duplicator: Duplicator) -> None:
    (preheader,), branch = loop.entries, test.terminator
    values: ValueMap = {}
    copies = duplicator.copy(loop.blocks, values)
    header_copy = copies[loop.header]
    for phi, twin in zip(loop.header.phis, header_copy.phis, strict=True):
        twin.add_incoming(preheader, phi.incoming(preheader))
    preheader.terminator.erase()
    Builder(preheader, position=branch.position).branch(branch.args[0], loop.header, header_copy, branch.attr)
    keep_only_edge(copies[test], copies[test].succs[1])
    keep_only_edge(test, test.succs[0])
