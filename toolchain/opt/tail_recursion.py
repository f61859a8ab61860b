"""Turns a function's calls of itself, just before it returns their results, into a loop.

An integer operation on such a result, as in `n * f(n - 1)`, is done on a running total instead.
"""

from toolchain.analysis.aliases import escapes
from toolchain.analysis.calls import calls_in, matches
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import VOID, IntType
from toolchain.ir.values import Value, const

_IDENTITIES = {ops.ADD: 0, ops.MUL: 1, ops.AND: -1, ops.OR: 0, ops.XOR: 0}


def run(function: Function) -> bool:
    calls = [call for call in calls_in(function) if _is_tail_recursion(call, function)]
    if not calls or not _can_reuse_frame(function):
        return False
    operation = next((step.op for call in calls if (step := _step_after(call))), None)
    calls = [call for call in calls if (step := _step_after(call)) is None or step.op is operation]
    if function.module.debug:
        from toolchain.ir.debugging import note_loop

        note_loop(function)
    entry = function.entry
    slots = [inst for inst in entry.insts if inst.op is ops.ALLOCA]
    top = split_before(function, entry.first_non_phi, takes_marks=True)
    jump = Builder(entry, position=top.first_non_phi.position).jump(top)
    for slot in slots:
        slot.move_before(jump)
    phis = []
    for arg in function.args:
        arg.replace_uses(phi := Builder(top).phi(arg.type))
        phi.add_incoming(entry, arg)
        phis.append(phi)
    if function.is_marked:
        from toolchain.edit.marks import settle

        settle(function)  # from now on an argument is the first trip's, and its phi no heir
    total = _keep_total(function, top, calls, operation) if operation else None
    for call in calls:
        block = call.block
        for phi, value in zip(phis, call.args[1:], strict=True):
            phi.add_incoming(block, value)
        for succ in block.succs:
            succ.remove_incoming(block)
        block.terminator.erase()
        Builder(block, position=call.position).jump(top)
        call.erase()
    if total and operation:
        _apply_to_results(function, total, operation)
    return True


def _step_after(call: Inst) -> Inst | None:
    """The operation that combines its result with a value from before it."""
    step = call.next
    is_step = (
        step and step.op in _IDENTITIES and isinstance(step.type, IntType) and step.args.count(call) == 1
    )
    return step if is_step else None


def _keep_total(function: Function, top: Block, calls: list[Inst], operation: ops.Op) -> Inst:
    """The step after each call now takes the total in place of the call's result."""
    type_ = calls[0].type
    total = Builder(top).phi(type_, [(function.entry, const(type_, _IDENTITIES[operation]))])
    for call in calls:
        total.add_incoming(call.block, _step_after(call) or total)
        for each in (call, _step_after(call) or call):
            each.note_change()
        call.replace_uses(total)
    return total


def _apply_to_results(function: Function, total: Inst, operation: ops.Op) -> None:
    for block in function.blocks:
        if (terminator := block.terminator).op is ops.RETURN:
            terminator.set_arg(0, Builder.before(terminator).binary(operation, total, terminator.args[0]))


def _is_tail_recursion(call: Inst, function: Function) -> bool:
    terminator = call.block.terminator
    result = _step_after(call) or call
    if call.args[0] is not function or result.next is not terminator or not matches(call, function):
        return False
    # What `restrict` promises of a pointer holds for one call, so only the same pointer may go round.
    for param, arg, given in zip(function.signature.params, function.args, call.args[1:], strict=True):
        if param.byval or ((param.noalias or param.sret) and given is not arg):
            return False
    returned: list[Value] = terminator.args
    if terminator.op is ops.JUMP:
        target = terminator.blocks[0]
        terminator, phis = target.first_non_phi, target.phis
        if len(target.preds) == 1:
            return False
        returned = [next((p.incoming(call.block) for p in phis if p is arg), arg) for arg in terminator.args]
    return terminator.op is ops.RETURN and returned == ([] if call.type is VOID else [result])


def _can_reuse_frame(function: Function) -> bool:
    return function.is_final and not any(
        inst.op in (ops.STACK_ALLOC, ops.VA_START) or (inst.op is ops.ALLOCA and escapes(inst))
        for inst in function.instructions()
    )
