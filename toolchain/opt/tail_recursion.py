"""Turns a function's calls of itself, just before it returns their results, into a loop."""

from toolchain.analysis.aliases import escapes
from toolchain.analysis.calls import calls_in, matches
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import VOID
from toolchain.ir.values import Value


def run(function: Function) -> bool:
    calls = [call for call in calls_in(function) if _is_tail_recursion(call, function)]
    if not calls or not _can_reuse_frame(function):
        return False
    entry = function.entry
    slots = [inst for inst in entry.insts if inst.op is ops.ALLOCA]
    top = split_before(function, entry.first_non_phi)
    jump = Builder(entry, position=top.first_non_phi.position).jump(top)
    for slot in slots:
        slot.move_before(jump)
    phis = []
    for arg in function.args:
        arg.replace_uses(phi := Builder(top).phi(arg.type))
        phi.add_incoming(entry, arg)
        phis.append(phi)
    for call in calls:
        block = call.block
        for phi, value in zip(phis, call.args[1:], strict=True):
            phi.add_incoming(block, value)
        for succ in block.succs:
            succ.remove_incoming(block)
        block.terminator.erase()
        Builder(block, position=call.position).jump(top)
        call.erase()
    return True


def _is_tail_recursion(call: Inst, function: Function) -> bool:
    terminator = call.block.terminator
    if call.args[0] is not function or call.next is not terminator or not matches(call, function):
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
    return terminator.op is ops.RETURN and returned == ([] if call.type is VOID else [call])


def _can_reuse_frame(function: Function) -> bool:
    return function.is_final and not any(
        inst.op in (ops.STACK_ALLOC, ops.VA_START) or (inst.op is ops.ALLOCA and escapes(inst))
        for inst in function.instructions()
    )
