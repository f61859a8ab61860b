"""Unswitching: a small loop that branches on an invariant gets a copy for each outcome, chosen beforehand."""

from toolchain.analysis.costs import code_size
from toolchain.analysis.counters import is_invariant
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import made_by
from toolchain.edit.cloning import Duplicator, can_copy
from toolchain.edit.rewiring import flow_with_preheaders, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import FALSE, TRUE, Const, Value

_LARGEST_LOOP = {"2": 80, "3": 160}
_MOST_GROWTH = 400  # for one function


def run(function: Function) -> bool:
    largest = _LARGEST_LOOP.get(function.module.options.opt_level, 0)
    conditions: dict[Block, Inst] = {}  # by the loop's header
    budget = _MOST_GROWTH
    for loop in reachable_flow(function).loops.inner_first:
        if loop.height == 1 and (condition := _invariant_condition(loop)):
            size = code_size(loop.blocks)
            if size <= min(largest, budget) and can_copy(loop.blocks):
                conditions[loop.header] = condition
                budget -= size
    if not conditions:
        return False
    flow = flow_with_preheaders(function)
    duplicator = Duplicator(function)
    for header, condition in conditions.items():
        _unswitch(flow.loops.innermost[header], flow.dominators.parent[header], condition, duplicator)
    return duplicator.finish()


def _invariant_condition(loop: Loop) -> Inst | None:
    """One that decides a branch, or else chooses the constant that a branch compares with."""
    for block in loop.blocks:
        condition = block.terminator.args[0] if block.terminator.op is ops.BRANCH else None
        if not isinstance(condition, Inst):
            continue
        is_test = condition.op.shape in ("int-compare", "float-compare")
        if is_invariant(condition, loop) or (
            is_test and all(is_invariant(arg, loop) for arg in condition.args)
        ):
            return condition
        for choice in filter(None, (made_by(arg, ops.SELECT) for arg in condition.args if is_test)):
            chooser, *arms = choice.args
            is_fixed = is_invariant(choice, loop) and all(isinstance(arm, Const) for arm in arms)
            if is_fixed and isinstance(chooser, Inst):
                return chooser
    return None


def _unswitch(loop: Loop, preheader: Block, condition: Inst, duplicator: Duplicator) -> None:
    header, jump = loop.header, preheader.terminator
    if condition.block in loop:
        condition.move_before(jump)
    if_true, if_false = (_implied_by(condition, truth, loop) for truth in (TRUE, FALSE))
    values = dict(if_true)
    copy = duplicator.copy(loop.blocks, values)[header]
    for phi in header.phis:
        twin = values[phi]
        assert isinstance(twin, Inst)
        twin.add_incoming(preheader, phi.incoming(preheader))
    for block in loop.blocks:
        for inst in block.insts:
            if any(arg in if_false for arg in inst.args):
                inst.set_args([if_false.get(arg, arg) for arg in inst.args])
    jump.erase()
    Builder(preheader, position=jump.position).branch(condition, copy, header)


def _implied_by(condition: Inst, truth: Const, loop: Loop) -> dict[Value, Value]:
    choices = [user for user in condition.users if user.op is ops.SELECT and user.args[0] is condition]
    implied: dict[Value, Value] = {condition: truth}
    return implied | {each: each.args[2 - truth.bits] for each in choices if is_invariant(each, loop)}
