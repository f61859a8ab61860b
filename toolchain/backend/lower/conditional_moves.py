"""Turns a branch that only chooses between values into selects, for a machine that has a conditional move."""

from toolchain.analysis.patterns import past_empty_arm
from toolchain.edit.rewiring import absorb_successor, make_jump, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I1, VectorType
from toolchain.ir.values import Const


def run(function: Function) -> bool:
    changed = False
    for block in reversed(reachable_flow(function).dominators.order):
        changed |= block.is_terminated and block.terminator.op is ops.BRANCH and _convert(block)
    remove_unreachable(function)
    if changed:
        for block in reachable_flow(function).dominators.order:
            while block.is_terminated and absorb_successor(block):
                pass
        remove_unreachable(function)
    return changed


def _convert(head: Block) -> bool:
    branch = head.terminator
    (true_end, join), (false_end, other_join) = (past_empty_arm(head, succ) for succ in branch.blocks)
    if join is not other_join or true_end is false_end or branch.likely is not None:
        return False
    differing = [phi for phi in join.phis if phi.incoming(true_end) is not phi.incoming(false_end)]
    if not differing or any(phi.type is I1 or isinstance(phi.type, VectorType) for phi in differing):
        return False
    if len(differing) > _moves_that_pay(branch):
        return False
    build = Builder.before(branch)
    for phi in differing:
        chosen = build.select(branch.args[0], phi.incoming(true_end), phi.incoming(false_end))
        for end in (true_end, false_end):
            phi.set_arg(phi.blocks.index(end), chosen)
    make_jump(head, branch.blocks[0])
    return True


def _moves_that_pay(branch: Inst) -> int:
    """A branch compares integers itself, where a move needs an instruction for any test but one of zero."""
    match branch.args[0]:
        case Inst(op=ops.EQ | ops.NE, args=[_, Const(bits=0)]):
            return 2
        case Inst(op=op) if op.shape == "int-compare":
            return 1
    return 2
