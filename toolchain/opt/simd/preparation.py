"""Brings a loop and those inside it into the one form that the other parts know."""

from toolchain.analysis.counters import is_invariant
from toolchain.analysis.loops import Loop, Loops
from toolchain.analysis.patterns import past_empty_arm
from toolchain.edit.rewiring import flow_with_preheaders, funnel, make_jump, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.opt.simd.reductions import ORDERINGS


def with_plain_latches(function: Function, member: Block) -> Loop:
    """The block's loop, once each loop in it has a preheader and one latch that only jumps back."""
    loops = flow_with_preheaders(function).loops
    outer = loops.innermost[member]
    for loop in [each for each in loops.inner_first if each.header in outer]:
        funnel(function, loop.latches, loop.header)
    return reachable_flow(function).loops.innermost[member]


def drop_impossible_cases(loop: Loop) -> None:
    """A `switch` whose default or case is `unreachable` would seem to be a way out."""
    for end in [block.terminator for block in loop.blocks if block.terminator.op is ops.SWITCH]:
        staying = next(target for target in end.blocks if target in loop)
        for target in dict.fromkeys(end.blocks):
            if target.insts[0].op is ops.UNREACHABLE:
                end.replace_target(target, staying)


def select_extremes(loop: Loop) -> None:
    """Turns `if (a < b) b = a` into a select, in which a minimum or a maximum can be recognised."""
    for head in loop.blocks:
        branch = head.terminator
        test = branch.args[0] if branch.op is ops.BRANCH and head is not loop.header else None
        if not isinstance(test, Inst) or test.op not in ORDERINGS:
            continue
        (true_end, join), (false_end, other_join) = (past_empty_arm(head, arm) for arm in branch.blocks)
        if join is not other_join or true_end is false_end:
            continue
        choices = {phi: (phi.incoming(true_end), phi.incoming(false_end)) for phi in join.phis}
        differing = [phi for phi, (a, b) in choices.items() if a is not b]
        if len(differing) == 1 and set(choices[phi := differing[0]]) == set(test.args):
            phi.set_arg(phi.blocks.index(true_end), Builder.before(branch).select(test, *choices[phi]))
            make_jump(head, branch.blocks[0])


def repeat_escaping_tests(loops: Loops, outer: Loop) -> None:
    """After an inner loop, compares its counter again: that beats keeping each lane's last answer."""
    for block in (each for each in outer.blocks if loops.innermost[each] is not outer):
        for test in block.insts:
            if test.op.shape == "int-compare" and is_invariant(test.args[1], loops.innermost[block]):
                for user in list(test.users):
                    if user.op is not ops.PHI and user.block not in loops.innermost[block]:
                        again = Builder.before(user).compare(test.op, *test.args)
                        user.set_args([again if arg is test else arg for arg in user.args])


def copy_escaping_values(loops: Loops, outer: Loop) -> dict[Inst, list[Loop]]:
    """Gives each value that outlives an inner loop a copy for those uses, with the loops that it outlives.

    Lanes leave such a loop at different times, so the copy must keep what each last computed.
    """
    copies: dict[Inst, list[Loop]] = {}
    for inst in [
        inst for block in outer.blocks if loops.innermost[block] is not outer for inst in block.insts
    ]:
        home = loops.innermost[inst.block]
        uses = [
            (user, index, place)
            for user in inst.users
            for index, arg in enumerate(user.args)
            if arg is inst and (place := user.blocks[index] if user.op is ops.PHI else user.block) not in home
        ]
        if not uses:
            continue
        copy = Builder.before(inst.block.terminator).emit(ops.FREEZE, inst.type, (inst,))
        copies[copy] = left = []
        loop: Loop | None = home
        while loop and loop is not outer and any(place not in loop for *_, place in uses):
            left.append(loop)
            loop = loop.parent
        for user, index, _ in uses:
            user.set_arg(index, copy)
    return copies
