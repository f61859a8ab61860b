"""Ends loops on a signed `<` or `>` where it can. That is the machine's one branch on an order of two words.

With `!=`, `<=` or an unsigned order, each trip takes another instruction to go round.
"""

from toolchain.analysis.counters import UNSIGNED, ExitTest, exit_test
from toolchain.analysis.flow import Flow
from toolchain.analysis.induction import linear_values
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_single_use
from toolchain.analysis.ranges import Ranges
from toolchain.analysis.travel import Travel
from toolchain.edit.loops import offset_by, set_exit_test
from toolchain.edit.rewiring import erase_unused, flow_with_preheaders
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.module import Function
from toolchain.ir.values import Const


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    tests = {loop: test for loop in flow.loops.inner_first if (test := exit_test(loop))}
    slow = {loop: test for loop, test in tests.items() if _is_slow(test)}
    made_strict = bool(slow) and _make_strict(slow, flow)
    rebased = [_test_new_value(loop, flow) for loop, test in tests.items() if not test.offset]
    return made_strict or any(rebased) or len(function.blocks) != block_count


def _is_slow(test: ExitTest) -> bool:
    if test.strict is None or test.strict.op is test.op or test.bound.type.bits != 32:
        return False
    if isinstance(test.bound, Const) and test.op not in UNSIGNED:
        # The backend moves a constant itself, and has every branch on zero.
        return test.op is ops.NE and test.bound.bits != 0
    return True


def _make_strict(tests: dict[Loop, ExitTest], flow: Flow) -> bool:
    ranges = Ranges(flow)
    loops = [
        loop
        for loop, test in tests.items()
        if Travel(loop, test, linear_values(loop), flow, ranges).may_be_strict()
    ]
    for loop in loops:
        test = tests[loop]
        assert test.strict
        ahead = Builder.before(flow.dominators.parent[loop.header].terminator)
        bound = offset_by(ahead, test.bound, test.strict.slack)
        erase_unused([set_exit_test(loop, test.strict.op, test.tested, bound)])
    return bool(loops)


def _test_new_value(loop: Loop, flow: Flow) -> bool:
    """`while (n--)` needs both the old value and the new. Carrying the one before needs only one."""
    test = exit_test(loop)  # afresh, as its start may be another loop's counter
    if test is None:
        return False
    (phi, start, step), (latch,) = test.counter, loop.latches
    following = phi.incoming(latch)
    if not is_single_use(following):
        return False
    ahead = Builder.before(flow.dominators.parent[loop.header].terminator)
    earlier = Builder.before(phi).phi(phi.type, [(ahead.block, offset_by(ahead, start, -step))])
    current = offset_by(Builder.before(loop.header.first_non_phi), earlier, step)
    earlier.add_incoming(latch, current)
    phi.replace_with(current)
    erase_unused([following])
    return True
