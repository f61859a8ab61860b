"""Global value numbering: an operation that a dominating one has already computed is replaced by it."""

from toolchain.analysis.patterns import call_effect
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function

_REVERSED = {op: ops.SWAPPED[op] for op in (ops.SGT, ops.SGE, ops.UGT, ops.UGE, ops.FGT, ops.FGE)}


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    spans = flow.dominators.spans
    # In preorder, one that fails to dominate a block dominates none after it: the latest is all we need.
    computed: dict[object, Inst] = {}
    changed = False
    for position, block in enumerate(flow.dominators.preorder):
        for inst in block.insts:
            key = expression_key(inst)
            if key is None:
                continue
            earlier = computed.get(key)
            if earlier is not None and position < spans[earlier.block][1]:
                if inst.op is ops.PTRADD:
                    _share_bounds(earlier, inst)
                inst.replace_with(earlier)
                changed = True
            else:
                computed[key] = inst
    return changed


def _share_bounds(kept: Inst, other: Inst) -> None:
    a, b = kept.bounds, other.bounds
    kept.attr = (min(a[0], b[0]), max(a[1], b[1])) if a and b else None


def expression_key(inst: Inst) -> object:
    """Equal for instructions that give equal results. None for one that depends on more than operands."""
    op, args = inst.op, inst.args
    if op.commutative:
        return op, frozenset(args)
    if op is ops.PTRADD:
        return op, *args
    if op is ops.PHI:
        return inst.block, frozenset(zip(inst.blocks, args, strict=True))
    if op in _REVERSED:
        return _REVERSED[op], inst.type, None, args[1], args[0]
    if op.is_pure or op.shape == "int-binary" or _is_constant_call(inst):
        return op, inst.type, inst.attr, *args
    return None


def _is_constant_call(inst: Inst) -> bool:
    if inst.op is ops.CALL:
        return call_effect(inst) == "traps"
    return inst.op is ops.INTRINSIC and inst.intrinsic.is_movable
