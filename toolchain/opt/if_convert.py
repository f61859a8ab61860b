"""Replaces a branch by arithmetic where that is shorter: a minimum, a clamp, or adding a truth value.

Any other choice is left as a branch, which the backend may make a conditional move.
"""

from toolchain.analysis.patterns import with_constant
from toolchain.edit.rewiring import erase_unused, make_jump, reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Block
from toolchain.ir.module import Function
from toolchain.ir.values import Value
from toolchain.opt.rules.choices import without_choosing

_CHEAP = (ops.FNEG, ops.FMIN, ops.FMAX)


def run(function: Function) -> bool:
    order = reachable_flow(function).dominators.order
    changes = [_convert(block) for block in order if block.terminator.op is ops.BRANCH]
    if any(changes):
        reachable_flow(function)
    return any(changes)


def _convert(head: Block) -> bool:
    branch = head.terminator
    (true_end, join), (false_end, other_join) = (_follow(head, succ) for succ in branch.blocks)
    if join is not other_join or true_end is false_end:
        return False
    differing = [phi for phi in join.phis if phi.incoming(true_end) is not phi.incoming(false_end)]
    if not 0 < len(differing) <= 3:
        return False
    arms = [(inst, end) for end in (true_end, false_end) if end is not head for inst in end.insts[:-1]]
    for inst, _ in arms:
        inst.move_before(branch)
    attempts = [
        without_choosing(branch, branch.args[0], phi.incoming(true_end), phi.incoming(false_end))
        for phi in differing
    ]
    results: list[Value] = [each for each in attempts if each]
    if len(results) < len(attempts):
        erase_unused(results)
        for inst, end in arms:
            inst.move_before(end.terminator)
        return False
    for phi, result in zip(differing, results, strict=True):
        for end in (true_end, false_end):
            phi.set_arg(phi.blocks.index(end), result)
    make_jump(head, branch.blocks[0])
    erase_unused(inst for inst, _ in arms)
    return True


def _follow(head: Block, succ: Block) -> tuple[Block, Block]:
    """The last edge of the way from `head` through `succ`, which may be an arm of one cheap step."""
    *body, terminator = succ.insts if len(succ.insts) <= 2 else succ.insts[-3:]
    is_arm = len(succ.preds) == 1 and terminator.op is ops.JUMP and len(body) <= 1
    if is_arm and all(inst.op in _CHEAP or with_constant(inst, ops.ADD) for inst in body):
        return succ, terminator.blocks[0]
    return head, succ
