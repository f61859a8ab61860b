"""Inlines a small recursive function into itself once, which saves every other level of calls."""

from toolchain.analysis.calls import calls_in, matches
from toolchain.analysis.costs import code_size
from toolchain.edit.cloning import copy_function
from toolchain.edit.splicing import Splicer
from toolchain.ir import ops
from toolchain.ir.cfg import remove_unreachable
from toolchain.ir.module import Function

_GROWTH = 120
# With these, a frame would hold two levels' room even where only one is needed.
_USES_FRAME = (ops.ALLOCA, ops.STACK_ALLOC, ops.VA_START, ops.ASM)


def run(function: Function) -> bool:
    calls = [call for call in calls_in(function) if call.args[0] is function and matches(call, function)]
    if not calls or not function.is_final or function.attributes & {"noinline", "cold"}:
        return False
    if code_size(function.blocks) * len(calls) > _GROWTH or any(
        param.byval for param in function.signature.params
    ):
        return False
    if any(inst.op in _USES_FRAME for inst in function.instructions()):
        return False
    remove_unreachable(function)
    body, splicer = copy_function(function, function.name), Splicer(function)
    for call in reversed(calls):
        if call.is_placed:
            splicer.splice(call, body)
    return True
