"""Loads each constant vector whose lanes differ from the local store, outside the loops that use it."""

from toolchain.analysis.flow import flow_of
from toolchain.analysis.lanes import splat_constant
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function, Module, Variable
from toolchain.ir.types import I1, I32, lane_of, vector
from toolchain.ir.values import Const, Value, VectorConst, i32, splat
from toolchain.target.registers import LANES

_MOVES = (ops.GET_LANE, ops.SET_LANE, ops.SHUFFLE)  # which take a constant's lanes one by one
_WORDS = vector(I32, LANES)


def run(function: Function) -> bool:
    flow = flow_of(function)
    loaded: dict[tuple[Block, Value], Value] = {}
    for inst in function.instructions():
        for index, arg in enumerate(inst.args):
            if not isinstance(arg, VectorConst) or splat_constant(arg) or inst.op in _MOVES:
                continue
            place = inst.blocks[index].terminator if inst.op is ops.PHI else inst
            if loop := flow.loops.innermost.get(place.block):
                place = flow.dominators.parent[loop.outermost.header].terminator
            if (place.block, arg) not in loaded:
                # The block's own uses may not have been met yet.
                anchor = next((each for each in place.block.insts if _reads(each, arg)), place)
                loaded[place.block, arg] = _load(Builder.before(anchor), function.module, arg)
            inst.set_arg(index, loaded[place.block, arg])
    return bool(loaded)


def _reads(inst: Inst, constant: VectorConst) -> bool:
    return inst.op is not ops.PHI and inst.op not in _MOVES and constant in inst.args


def _load(build: Builder, module: Module, constant: VectorConst) -> Value:
    words = [i32(lane.signed if isinstance(lane, Const) else 0) for lane in constant.lanes]
    name = ".".join(["vector", *(f"{word.bits:x}" for word in words)])
    if name not in module.symbols:
        data = Variable(name, _WORDS.size, I32.size, "internal")
        data.readonly, data.contents = True, [(I32.size * n, word) for n, word in enumerate(words)]
        module.add(data)
    if lane_of(constant.type) is I1:
        return build.compare(ops.SLT, build.load(_WORDS, module.symbols[name]), splat(_WORDS, 0))
    return build.load(constant.type, module.symbols[name])
