"""Marks the functions that only compute a result `const`, and those that also read the local store `pure`.

Their calls can then be shared, hoisted or dropped, and no longer hide what memory holds. One that reads main
memory gets neither, since its caller may be waiting for another thread.
"""

from toolchain.analysis.addresses import is_read_only, root_of
from toolchain.analysis.calls import CallGraph
from toolchain.analysis.patterns import call_effect, made_by
from toolchain.analysis.threads import is_observable
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Attribute, Function, Module
from toolchain.ir.types import VOID
from toolchain.ir.values import Value


def run(module: Module) -> bool:
    graph = CallGraph(module)
    changed = False
    for function in graph.bottom_up:
        is_useful = graph.sites[function] and function.signature.result_type is not VOID
        if is_useful and function.is_final and "const" not in function.attributes:
            attribute = _infer(function)
            if attribute and attribute not in function.attributes:
                function.attributes.add(attribute)
                changed = True
    return changed


def _infer(function: Function) -> Attribute | None:
    """Neither a loop nor a recursion is sure to end. The latter finds its own call not yet marked."""
    effects = {_effect(inst) for inst in function.instructions() if not inst.op.is_pure}
    if not effects <= {"pure", "traps", "reads", "terminator"}:
        return None
    flow = reachable_flow(function)
    if any(map(flow.is_cycle_entry, function.blocks)):
        return None
    return "pure" if "reads" in effects else "const"


def _effect(inst: Inst) -> str:
    op = inst.op
    if op is ops.CALL:
        return call_effect(inst)
    if op is ops.INTRINSIC:
        return inst.intrinsic.effect
    if op not in ops.MEMORY_ACCESSES:
        return op.effect
    if is_observable(inst):
        return "opaque"
    if op.effect == "writes" and not _is_in_frame(inst.args[0]):
        return "writes"
    source = inst.args[0] if op in ops.LOADS else inst.args[1] if op in (ops.MEMCPY, ops.MEMMOVE) else None
    return "pure" if source is None or _is_in_frame(source) or is_read_only(source) else "reads"


def _is_in_frame(address: Value) -> bool:
    return made_by(root_of(address) or address, ops.ALLOCA) is not None
