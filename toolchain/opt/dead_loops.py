"""Removes a loop that is sure to end, has no effect and computes nothing that is used after it."""

from toolchain.analysis.counters import exit_test
from toolchain.analysis.flow import Flow
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_removable
from toolchain.edit.rewiring import make_jump, reachable_flow
from toolchain.ir.module import Function


def run(function: Function) -> bool:
    """The loop is left to run once, for `dce` and `cfg` to clear away."""
    flow = reachable_flow(function)
    dead = [loop for loop in flow.loops.inner_first if loop.height == 1 and _is_dead(loop, flow)]
    for loop in dead:
        for inst in (inst for block in loop.blocks for inst in block.insts):
            inst.note_change()
        make_jump(*loop.exits[0])
    return bool(dead)


def _is_dead(loop: Loop, flow: Flow) -> bool:
    for block in loop.blocks:
        if block is not loop.header and flow.is_cycle_entry(block):
            return False
        for inst in block.insts[:-1]:
            if not is_removable(inst) or any(user.block not in loop for user in inst.users):
                return False
    test = exit_test(loop)
    return test is not None and test.ends and len(loop.exits) == 1
