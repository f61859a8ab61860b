"""Loop rotation: a test at the top moves to the bottom, behind a copy that guards the first trip.

A trip then takes one branch rather than a branch and a jump, and the start of the body is sure to run.
"""

from toolchain.analysis.costs import becomes_a_call, code_size
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_speculatable
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.cfg import split_edge
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.target.machine import Machine

_LARGEST_TEST = 16
_LARGEST_TEST_FOR_SIZE = 2


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    loops = flow.loops
    largest = _LARGEST_TEST_FOR_SIZE if function.module.options.opt_level == "s" else _LARGEST_TEST

    def is_inside(block: Block, loop: Loop) -> bool:
        """For a successor of one of the loop's own blocks."""
        inner = loops.innermost.get(block)
        return inner is loop or (inner is not None and inner.parent is loop)

    plans = []
    for loop in loops.inner_first:
        header = loop.header
        inside = [succ for succ in header.succs if is_inside(succ, loop)]
        tests_at_top = header.terminator.op is ops.BRANCH and len(inside) == 1
        tests_at_bottom = any(not is_inside(succ, loop) for latch in loop.latches for succ in latch.succs)
        if tests_at_top and not tests_at_bottom and code_size((header,)) <= largest and can_copy((header,)):
            _hoist_bound(header, flow.dominators.parent[header], function.machine)
            plans.append((header, inside[0], set(loop.latches)))
    duplicator = Duplicator(function)
    # Outer and earlier loops go first. Their copies then only add to the entries of those that follow.
    for header, body, latches in reversed(plans):
        if len(body.preds) > 1:
            split_edge(function, header, body)  # or an inner loop would share its header with this one
        duplicator.copy_for((header,), [pred for pred in header.preds if pred not in latches])
    return duplicator.finish()


def _hoist_bound(header: Block, entry: Block, machine: Machine) -> None:
    """Work out the `n - 1` of a test beforehand, so that later passes see that it does not change."""
    for inst in header.insts if header in entry.succs else ():
        is_fixed = all(not isinstance(arg, Inst) or arg.block is not header for arg in inst.args)
        is_cheap = inst.op.shape in ("int-binary", "cast") and not becomes_a_call(inst, machine)
        if is_fixed and is_cheap and is_speculatable(inst):
            inst.move_before(entry.terminator)
