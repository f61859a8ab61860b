"""In a loop, divides a small integer by an invariant one through a float reciprocal, in a third of the time.

For 0 <= x < 2**21 and any y but zero, x / y is exactly (int)((float)x * ((1 + 2**-23) / (float)y)). The
bias outweighs the rounding of the reciprocal, so the product is never short of the true quotient; and all the
errors together stay under 2**-22 of it, too little to reach the next integer. Other dividends still divide.
"""

from toolchain.analysis.counters import is_invariant
from toolchain.analysis.ranges import Ranges
from toolchain.edit.rewiring import flow_with_preheaders, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F32, I32
from toolchain.ir.values import Const, Value, float_const, i32

_LIMIT = 1 << 21
_BIAS = 1 + 2.0**-23
_MOST_DIVISIONS = 32


def run(function: Function) -> bool:
    innermost = reachable_flow(function).loops.innermost
    divisions = [
        inst
        for block, loop in innermost.items()
        for inst in block.insts
        if inst.op is ops.SDIV and inst.type is I32 and is_invariant(inst.args[1], loop)
    ]
    if not divisions or not function.machine.features.hard_float:
        return False
    flow = flow_with_preheaders(function)
    ranges = Ranges(flow)
    plans = []
    for inst in divisions[:_MOST_DIVISIONS]:
        low, high = ranges.of(inst.args[0], ranges.facts.at(inst.block))
        preheader = flow.dominators.parent[flow.loops.innermost[inst.block].header]
        is_small = max(-low, high) < _LIMIT
        if is_small or _may_be_small(inst):
            plans.append((inst, preheader.terminator, is_small))
    for inst, anchor, is_small in plans:
        build = Builder.before(anchor)
        reciprocal = build.binary(
            ops.FDIV, float_const(F32, _BIAS), build.cast(ops.SITOFP, inst.args[1], F32)
        )
        build = Builder.before(inst)
        product = build.binary(ops.FMUL, build.cast(ops.SITOFP, inst.args[0], F32), reciprocal)
        quotient = build.cast(ops.FPTOSI, product, I32)
        if is_small:
            inst.replace_with(quotient)
        else:
            _guard(function, inst, quotient)
    return bool(plans)


def _may_be_small(division: Inst) -> bool:
    """False for one that is already the fallback, and for a dividend that looks like a hash."""
    preds = list(division.block.preds)
    if len(preds) == 1 and len(division.block.insts) == 2 and preds[0].terminator.likely is False:
        return False
    values = division.args[:1]
    for _ in range(4):
        insts = [value for value in values if isinstance(value, Inst) and value.op.shape == "int-binary"]
        for inst in insts:
            operand = inst.args[1]
            if inst.op is ops.AND and isinstance(operand, Const) and operand.bits < _LIMIT:
                return True
            if inst.op is ops.XOR or (isinstance(operand, Const) and abs(operand.signed) >= _LIMIT >> 4):
                return False
        values = [arg for inst in insts for arg in inst.args]
    return True


def _guard(function: Function, division: Inst, quotient: Value) -> None:
    head, dividend = division.block, division.args[0]
    tail, slow = split_before(function, division), function.add_block()
    build = Builder(head, position=division.position)
    build.branch(
        build.compare(ops.NE, build.binary(ops.AND, dividend, i32(-_LIMIT)), i32(0)), slow, tail, False
    )
    division.move_before(Builder(slow, position=division.position).jump(tail))
    phi = Builder(tail, position=division.position).phi(I32, [(head, quotient)])
    division.replace_uses(phi)
    phi.add_incoming(slow, division)
