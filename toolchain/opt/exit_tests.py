"""Ends loops on a signed `<` or `>` where it can. That is the machine's one branch on an order of two words.

With `!=`, `<=` or an unsigned order, each trip takes another instruction to go round.
"""

from toolchain.analysis.counters import exit_test
from toolchain.analysis.flow import Flow
from toolchain.analysis.induction import linear_values
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import is_single_use
from toolchain.analysis.ranges import Ranges
from toolchain.analysis.travel import UNSIGNED, Travel, strict_form
from toolchain.edit.loops import offset_by, set_exit_test
from toolchain.edit.rewiring import erase_unused, flow_with_preheaders
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    plans = []
    ranges = None
    for loop in flow.loops.inner_first:
        test = exit_test(loop)
        strict = strict_form(test) if test and test.bound.type.bits == 32 else None
        if test is None or strict is None or strict.op is test.op:
            continue
        if (
            isinstance(test.bound, Const)
            and test.op not in UNSIGNED
            and (test.op is not ops.NE or not test.bound.bits)
        ):
            continue  # the backend moves a constant itself, and has every branch on zero
        ranges = ranges or Ranges(flow)
        if Travel(loop, test, linear_values(loop), flow, ranges).may_be_strict():
            plans.append((loop, test, strict))
    replaced = []
    for loop, test, strict in plans:
        ahead = Builder.before(flow.dominators.parent[loop.header].terminator)
        replaced.append(
            set_exit_test(loop, strict.op, test.tested, offset_by(ahead, test.bound, strict.slack))
        )
    erase_unused(replaced)
    rebased = [_test_new_value(loop, flow) for loop in flow.loops.inner_first]
    return bool(plans) or any(rebased) or len(function.blocks) != block_count


def _test_new_value(loop: Loop, flow: Flow) -> bool:
    """`while (n--)` needs both the old value and the new. Carrying the one before needs only one."""
    test = exit_test(loop)
    if test is None or test.offset:
        return False
    (phi, start, step), preheader = test.counter, flow.dominators.parent[loop.header]
    following = phi.incoming(loop.latches[0])
    if not (isinstance(following, Inst) and is_single_use(following)):
        return False
    earlier = Builder.before(phi).phi(
        phi.type, [(preheader, offset_by(Builder.before(preheader.terminator), start, -step))]
    )
    current = offset_by(Builder.before(loop.header.first_non_phi), earlier, step)
    earlier.add_incoming(loop.latches[0], current)
    phi.replace_with(current)
    erase_unused([following])
    return True
