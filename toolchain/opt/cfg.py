"""Control-flow clean-up: folds decided branches, bypasses empty blocks and merges straight lines."""

from toolchain.analysis.evaluation import target_for
from toolchain.analysis.patterns import callee_of
from toolchain.edit.rewiring import absorb_successor, make_jump
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Const, Undef, const, undef

_ROUNDS = 4
_MOST_PREDS = 32  # to move at once: nested joins would otherwise hand the same long list down the chain
_WIDEST_PHI = 256  # each edit searches its inputs


def run(function: Function) -> bool:
    changed = remove_unreachable(function)
    for _ in range(_ROUNDS):
        if not _sweep(function):
            break
        changed = True
        remove_unreachable(function)
    return changed


def _sweep(function: Function) -> bool:
    number = {block: n for n, block in enumerate(function.blocks)}
    headers = {succ for block, n in number.items() for succ in block.succs if number[succ] <= n}
    changed = False
    for block in function.blocks:
        if not block.preds and number[block]:
            if block.last is not None and block.succs:
                _end_before(block.terminator)
            continue
        changed |= _fold_terminator(block)
        while absorb_successor(block):
            _fold_terminator(block)
            changed = True
    # Latest first, so that a predecessor skips a whole chain of empty blocks in one step.
    for block in reversed(function.blocks):
        if block.preds and block not in headers and block.first_non_phi.op is ops.JUMP:
            into_loop = block.succs[0] in headers and len(block.preds) > 1
            changed |= not into_loop and _bypass(block)
    return changed


def _end_before(inst: Inst) -> None:
    """Make it and the rest of its block unreachable."""
    block = inst.block
    for succ in dict.fromkeys(block.succs):
        succ.remove_incoming(block)
    for later in block.insts[block.insts.index(inst) :]:
        later.replace_with(undef(later.type))
    Builder(block, position=inst.position).unreachable()


def _fold_terminator(block: Block) -> bool:
    terminator = block.terminator
    last = terminator.prev
    callee = last and last.op is ops.CALL and callee_of(last)
    if callee and "noreturn" in callee.attributes and terminator.op is not ops.UNREACHABLE:
        _end_before(terminator)
        return True
    if terminator.op is not ops.BRANCH and terminator.op is not ops.SWITCH:
        return False
    value = terminator.args[0]
    if isinstance(value, Const):
        make_jump(block, target_for(terminator, value))
        return True
    possible = [each for each in terminator.blocks if each.first_non_phi.op is not ops.UNREACHABLE]
    if isinstance(value, Undef) or len(set(possible)) < 2:
        make_jump(block, (possible or terminator.blocks)[-1])
        return True
    return terminator.op is ops.SWITCH and _trim_switch(terminator)


def _trim_switch(switch: Inst) -> bool:
    """Drop the cases that do what the default does. One case is a branch."""
    default, *targets = switch.blocks
    cases = {
        bits: target for bits, target in zip(switch.cases, targets, strict=True) if target is not default
    }
    if len(cases) == len(targets) > 1:
        return False
    build, value = Builder.before(switch), switch.args[0]
    if len(cases) == 1:
        [(bits, target)] = cases.items()
        build.branch(build.compare(ops.EQ, value, const(value.type, bits)), target, default)
    else:
        build.switch(value, default, cases)
    switch.erase()
    return True


def _bypass(block: Block) -> bool:
    """Send the predecessors of a block that only joins and jumps straight on to its target."""
    if block in block.preds:
        return False
    target = block.succs[0]
    own_phis, target_phis = block.phis, target.phis
    if len(block.preds) > _MOST_PREDS or (target_phis and len(target.preds) > _WIDEST_PHI):
        return False
    if not _only_feed(own_phis, block, target):
        return False
    passed = [phi.incoming(block) for phi in target_phis]
    changed = False
    for pred in list(block.preds):
        values = [v.incoming(pred) if isinstance(v, Inst) and v.block is block else v for v in passed]
        if pred not in target.preds:
            for phi, value in zip(target_phis, values, strict=True):
                phi.add_incoming(pred, value)
        elif any(phi.incoming(pred) is not value for phi, value in zip(target_phis, values, strict=True)):
            continue
        block.remove_incoming(pred)
        pred.terminator.replace_target(block, target)
        changed = True
    if not block.preds:
        _end_before(block.insts[0])
    return changed


def _only_feed(phis: list[Inst], block: Block, target: Block) -> bool:
    """Whether these phis of `block` are used by nothing but its edge to `target`."""
    return all(
        user.op is ops.PHI and user.block is target and count == 1 and user.incoming(block) is phi
        for phi in phis
        for user, count in phi.users.items()
    )
