"""Builds each constant vector whose lanes differ, outside the loops that use it."""

from toolchain.analysis.flow import flow_of
from toolchain.analysis.lanes import splat_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block
from toolchain.ir.module import Function
from toolchain.ir.types import I1, I32, lane_of
from toolchain.ir.values import Const, Value, VectorConst, i32, splat, undef, vector_const

_MOVES = (ops.GET_LANE, ops.SET_LANE, ops.SHUFFLE)  # which take a constant's lanes one by one


def run(function: Function) -> bool:
    flow = flow_of(function)
    built: dict[tuple[Block, Value], Value] = {}
    for inst in function.instructions():
        for index, arg in enumerate(inst.args):
            if not isinstance(arg, VectorConst) or splat_constant(arg) or inst.op in _MOVES:
                continue
            place = inst.blocks[index].terminator if inst.op is ops.PHI else inst
            if loop := flow.loops.innermost.get(place.block):
                outside = flow.dominators.parent[loop.outermost.header]
                if (outside, arg) not in built:
                    built[outside, arg] = _build(Builder.before(outside.terminator), arg)
                inst.set_arg(index, built[outside, arg])
            else:
                inst.set_arg(index, built.setdefault((Block(), arg), _build(Builder.before(place), arg)))
    return bool(built)


def _build(build: Builder, vector: VectorConst) -> Value:
    if lane_of(vector.type) is I1:
        words = vector_const(
            tuple(i32(lane.signed) if isinstance(lane, Const) else undef(I32) for lane in vector.lanes)
        )
        return build.compare(ops.SLT, _build(build, words), splat(words.type, 0))
    return build.emit(ops.SET_LANE, vector.type, (vector, i32(0), vector.lanes[0]))
