"""Turns a branch that only chooses values into selects, where `gvn` may share them or `hoist` move them.

The backend makes branches, or conditional moves, of those that are left.
"""

from collections import Counter

from toolchain.analysis.costs import becomes_a_call, takes_long
from toolchain.analysis.facts import RELATIONS
from toolchain.analysis.flow import Flow
from toolchain.edit.rewiring import absorb_successor, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I1
from toolchain.opt.gvn import expression_key
from toolchain.target.machine import Machine

_LONGEST_ARM = 6
_MOST_VALUES = 2


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    heads = [block for block in flow.dominators.order if block.terminator.op is ops.BRANCH]
    tests = Counter(_test_of(head) for head in heads)
    heads = [head for head in heads if tests[_test_of(head)] > 1 or _is_invariant(head, flow)]
    # The last first, so that an inner choice becomes part of an outer one's arm.
    changes = [_convert(head, function.machine) for head in reversed(heads)]
    if any(changes):
        remove_unreachable(function)
    return any(changes)


def _test_of(head: Block) -> object:
    condition = head.terminator.args[0]
    return (isinstance(condition, Inst) and expression_key(condition)) or condition


def _is_invariant(head: Block, flow: Flow) -> bool:
    loop, condition = flow.loops.innermost.get(head), head.terminator.args[0]
    if loop is None:
        return False
    inputs = condition.args if isinstance(condition, Inst) and condition.op in RELATIONS else [condition]
    return not any(isinstance(each, Inst) and each.block in loop for each in inputs)


def _convert(head: Block, machine: Machine) -> bool:
    branch = head.terminator
    (true_end, join), (false_end, other_join) = (_follow(head, succ, machine) for succ in branch.blocks)
    if join is not other_join or true_end is false_end or join is head or branch.likely is not None:
        return False
    choices = [(phi, phi.incoming(true_end), phi.incoming(false_end)) for phi in join.phis]
    differing = [phi for phi, a, b in choices if a is not b]
    if not 0 < len(differing) <= _MOST_VALUES or any(
        phi.type.bits > 32 or phi.type is I1 for phi in differing
    ):
        return False
    for end in (true_end, false_end):
        join.remove_incoming(end)
        if end is not head:
            for inst in end.insts[:-1]:
                inst.move_before(branch)
            end.terminator.erase()
    build = Builder.before(branch)
    for phi, a, b in choices:
        phi.add_incoming(head, a if a is b else build.select(branch.args[0], a, b))
    branch.erase()
    Builder(head, position=branch.position).jump(join)
    if len(join.insts) <= _LONGEST_ARM and join.terminator.op is ops.JUMP:
        absorb_successor(head)
    return True


def _follow(head: Block, succ: Block, machine: Machine) -> tuple[Block, Block]:
    """The last edge of the way from `head` through `succ`, which may be an arm of a few cheap steps."""
    is_arm = len(succ.preds) == 1 and succ.terminator.op is ops.JUMP and len(succ.insts) <= _LONGEST_ARM + 1
    if is_arm and all(_is_cheap(inst, machine) for inst in succ.insts[:-1]):
        return succ, succ.succs[0]
    return head, succ


def _is_cheap(inst: Inst, machine: Machine) -> bool:
    is_slow = takes_long(inst.op, machine) or becomes_a_call(inst, machine)
    return inst.op.is_pure and inst.op is not ops.PHI and not is_slow
