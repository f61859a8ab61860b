"""`expand-constant-exprs`: an operand that is a constant expression becomes instructions.

Each expression is computed once in each block that uses it, and for a phi at the end of the incoming block.
The backend folds a symbol plus an offset back into one immediate.
"""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import ConstExpr, Value, VectorConst, i32, undef, vector_const
from toolchain.legalize.table import holds_expression


def run(function: Function) -> bool:
    computed: dict[Block, dict[Value, Value]] = {}
    # Phis come last, so that what they put at the end of a block is not reused above.
    for inst in sorted(function.instructions(), key=lambda inst: inst.op is ops.PHI):
        for index, arg in enumerate(inst.args):
            if holds_expression(arg):
                place = inst.blocks[index].terminator if inst.op is ops.PHI else inst
                inst.set_arg(index, _expand(arg, place, computed.setdefault(place.block, {})))
    return bool(computed)


def _expand(root: Value, place: Inst, computed: dict[Value, Value]) -> Value:
    builder = Builder.before(place)
    pending = [root]
    while pending:
        part = pending.pop()
        if part in computed:
            continue
        assert isinstance(part, (ConstExpr, VectorConst))
        operands = part.args if isinstance(part, ConstExpr) else part.lanes
        if missing := [each for each in operands if holds_expression(each) and each not in computed]:
            pending += [part, *reversed(missing)]
        elif isinstance(part, VectorConst):
            computed[part] = _assemble(builder, part, computed)
        else:
            args = [computed.get(each, each) for each in operands]
            is_select = part.op is ops.SELECT
            computed[part] = (
                builder.select(*args) if is_select else builder.compute(part.op, part.type, *args)
            )
    return computed[root]


def _assemble(builder: Builder, vector: VectorConst, computed: dict[Value, Value]) -> Value:
    result: Value = vector_const(
        tuple(undef(lane.type) if lane in computed else lane for lane in vector.lanes)
    )
    for index, lane in enumerate(vector.lanes):
        if lane in computed:
            result = builder.emit(ops.SET_LANE, vector.type, (result, i32(index), computed[lane]))
    return result
