"""Folds the comparisons and branches that earlier branches, or the ranges of their operands, decide."""

from toolchain.analysis.facts import RELATIONS
from toolchain.analysis.ranges import Ranges
from toolchain.edit.rewiring import reachable_flow, replace_and_tidy
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I1, I32
from toolchain.ir.values import Const, const

# The machine has branches and conversions for signed words only.
_SIGNED = {ops.ULT: ops.SLT, ops.ULE: ops.SLE, ops.UGT: ops.SGT, ops.UGE: ops.SGE, ops.UITOFP: ops.SITOFP}


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    ranges = Ranges(flow)
    decided: list[tuple[Inst, bool]] = []
    signed = []
    for block in flow.dominators.order:
        known = ranges.facts.at(block)
        for inst in block.insts:
            op, args = inst.op, inst.args
            truth = None
            if inst.type is I1 and op in RELATIONS:
                truth = ranges.decide(op, args[0], args[1], known)
            elif op is ops.BRANCH and known and not _is_settled_here(inst):
                truth = ranges.truth_of(args[0], known)
            if truth is not None:
                decided.append((inst, truth))
            elif op in _SIGNED and args[0].type is I32 and all(ranges.of(arg, known)[0] >= 0 for arg in args):
                signed.append(inst)
    for inst in signed:
        inst.op = _SIGNED[inst.op]
    for inst, truth in decided:
        if inst.op is ops.BRANCH:
            inst.set_arg(0, const(I1, truth))
        elif inst.is_placed:
            replace_and_tidy(inst, const(I1, truth))
    return bool(decided or signed)


def _is_settled_here(branch: Inst) -> bool:
    """Whether its condition has just been tried with the same facts."""
    condition = branch.args[0]
    return isinstance(condition, Const) or (isinstance(condition, Inst) and condition.block is branch.block)
