"""Folds the comparisons and branches that earlier branches, or the ranges of their operands, decide.

It also drops a mask or an extension of a value that is in range already.
"""

from toolchain.analysis.facts import RELATIONS, Known
from toolchain.analysis.patterns import made_by
from toolchain.analysis.ranges import Ranges, full_range
from toolchain.edit.rewiring import reachable_flow, replace_and_tidy
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I1, I32
from toolchain.ir.values import Const, Value, const

# The machine has branches and conversions for signed words only.
_SIGNED = {ops.ULT: ops.SLT, ops.ULE: ops.SLE, ops.UGT: ops.SGT, ops.UGE: ops.SGE, ops.UITOFP: ops.SITOFP}


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    ranges = Ranges(flow)
    decided: list[tuple[Inst, bool]] = []
    signed = []
    needless: list[Inst] = []
    for block in flow.dominators.order:
        known = ranges.facts.at(block)
        for inst in block.insts:
            op, args = inst.op, inst.args
            truth = None
            if inst.type is I1 and op in RELATIONS:
                truth = ranges.decide(op, args[0], args[1], known)
            elif op is ops.BRANCH and known and not _is_settled_here(inst):
                truth = ranges.truth_of(args[0], known)
            elif (op is ops.AND or op is ops.SEXT) and _is_needless(inst, ranges, known):
                needless.append(inst)
            if truth is not None:
                decided.append((inst, truth))
            elif op in _SIGNED and args[0].type is I32 and all(ranges.of(arg, known)[0] >= 0 for arg in args):
                signed.append(inst)
    for inst in signed:
        inst.op = _SIGNED[inst.op]
    for inst in needless:
        inst.replace_uses(_before_narrowing(inst))
    for inst, truth in decided:
        if inst.op is ops.BRANCH:
            inst.set_arg(0, const(I1, truth))
        elif inst.is_placed:
            replace_and_tidy(inst, const(I1, truth))
    return bool(decided or signed or needless)


def _is_settled_here(branch: Inst) -> bool:
    """Whether its condition has just been tried with the same facts."""
    condition = branch.args[0]
    return isinstance(condition, Const) or (isinstance(condition, Inst) and condition.block is branch.block)


def _is_needless(narrowing: Inst, ranges: Ranges, known: Known) -> bool:
    if narrowing.type is not I32 or not narrowing.users:
        return False
    last = narrowing.args[-1]
    if narrowing.op is ops.AND and isinstance(last, Const) and not last.bits & (last.bits + 1):
        least, most = 0, last.signed
    elif narrowing.op is ops.SEXT and (cut := made_by(last, ops.TRUNC)) and cut.args[0].type is I32:
        least, most = full_range(last.type)
    else:
        return False
    low, high = ranges.of(_before_narrowing(narrowing), known)
    return least <= low and high <= most


def _before_narrowing(narrowing: Inst) -> Value:
    value = narrowing.args[0]
    return value.args[0] if narrowing.op is ops.SEXT and isinstance(value, Inst) else value
