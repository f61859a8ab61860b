"""Identities of vectors, for a machine that keeps them whole.

Calls and copies of structs pass vectors as words, so most of these put a vector together again.
"""

from toolchain.analysis.addresses import read_constant
from toolchain.analysis.lanes import (
    Lane,
    Source,
    constant_index,
    count_of,
    is_vector,
    keeps_lanes,
    source_of,
    sources_of,
    splat_constant,
    whole_vector,
)
from toolchain.analysis.patterns import made_by
from toolchain.edit.lanes import gather, join_loads, join_phis, scalar_from
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.fold import fold
from toolchain.ir.types import I1, Type, VectorType, lane_of
from toolchain.ir.values import Const, Constant, Undef, Value, VectorConst, splat, vector_const

_MOST_LANES = 16  # in a vector that is looked at as a whole
# For each operation, the constant on its right that leaves the left as it is, and the one that is the result.
_NEUTRAL = {ops.ADD: 0, ops.SUB: 0, ops.MUL: 1, ops.AND: -1, ops.OR: 0, ops.XOR: 0, ops.SHL: 0}
_ABSORBING = {ops.MUL: 0, ops.AND: 0, ops.OR: -1}


def simplify(inst: Inst) -> Value | None:
    """Of a `getlane`, or of anything but a phi that gives a vector."""
    match inst.op:
        case ops.GET_LANE:
            return _get_lane(inst)
        case _ if count_of(inst.type) > _MOST_LANES:
            return None
        case ops.SET_LANE | ops.SHUFFLE:
            return _gathered(inst)
        case ops.BITCAST:
            return _bitcast(inst)
        case ops.SELECT:
            return _select(inst)
        case ops.LOAD:
            return None if inst.is_volatile else read_constant(inst.args[0], inst.type)
    return None if inst.op.shape == "special" else _folded(inst) or _identity(inst) or _of_splats(inst)


def _get_lane(inst: Inst) -> Value | None:
    index = constant_index(inst)
    if index is None or (source := source_of(inst)) == Lane(inst.args[0], index):
        return None
    return scalar_from(Builder.before(inst), source, inst.type)


def _gathered(inst: Inst) -> Value | None:
    is_step = all(user.op is ops.SET_LANE and constant_index(user) is not None for user in inst.users)
    if is_step or (inst.op is ops.SET_LANE and constant_index(inst) is None):
        return None
    build, sources = Builder.before(inst), sources_of(inst)
    if all(isinstance(each, Const | Undef) for each in sources):
        return gather(build, [scalar_from(build, each, lane_of(inst.type)) for each in sources])
    whole = whole_vector(sources)
    if not whole and all(isinstance(each, Inst) for each in sources):
        makers = [each for each in sources if isinstance(each, Inst)]
        join = _JOINS.get(makers[0].op)
        is_alike = all((each.op, each.block) == (makers[0].op, makers[0].block) for each in makers)
        whole = join(makers, inst.type) if join and is_alike and len(set(makers)) == len(makers) else None
    return build.cast(ops.BITCAST, whole, inst.type) if whole else _without_base(inst)


def _without_base(last: Inst) -> Value | None:
    """A run of `setlane`s that sets every lane does not need the vector that it starts from."""
    lanes: dict[int, Value] = {}
    base: Value = last
    while (step := made_by(base, ops.SET_LANE)) and (index := constant_index(step)) is not None:
        lanes.setdefault(index, step.args[2])
        base = step.args[0]
        if len(lanes) == count_of(last.type):
            in_order = [lanes[number] for number in sorted(lanes)]
            return None if isinstance(base, Constant) else gather(Builder.before(last), in_order)
    return None


def _joined_counts(counts: list[Inst], type_: Type) -> Value | None:
    """C has no operator for this."""
    whole = whole_vector([source_of(each.args[0]) for each in counts])
    if not whole or whole.type is not type_ or lane_of(type_) is not counts[0].type:
        return None
    return Builder.before(next(each for each in counts[0].block.insts if each in counts)).unary(
        ops.POPCOUNT, whole
    )


_JOINS = {ops.PHI: join_phis, ops.LOAD: join_loads, ops.POPCOUNT: _joined_counts}


def _bitcast(inst: Inst) -> Value | None:
    (value,) = inst.args
    build = Builder.before(inst)
    if value.type is inst.type:
        return value
    if inner := made_by(value, ops.BITCAST):
        return build.cast(ops.BITCAST, inner.args[0], inst.type)
    if isinstance(value, VectorConst | Undef) and keeps_lanes(inst):
        return gather(build, [scalar_from(build, each, lane_of(inst.type)) for each in sources_of(value)])
    return None


def _select(inst: Inst) -> Value | None:
    condition, a, b = inst.args
    truth = condition if isinstance(condition, Const) else splat_constant(condition)
    if truth:
        return a if truth.bits else b
    if a is b or isinstance(b, Undef):
        return a
    if isinstance(a, Undef):
        return b
    negated = _negated(condition)
    return negated and Builder.before(inst).select(negated, b, a)


def _negated(value: Value) -> Value | None:
    inst = made_by(value, ops.XOR)
    return inst.args[0] if inst and is_vector(inst) and inst.args[1] is splat(inst.type, -1) else None


def _folded(inst: Inst) -> Value | None:
    operands = [arg.lanes for arg in inst.args if isinstance(arg, VectorConst)]
    if len(operands) < len(inst.args) or not all(
        isinstance(each, Const) for lanes in operands for each in lanes
    ):
        return None
    lanes = [fold(inst.op, lane_of(inst.type), row) for row in zip(*operands, strict=True)]
    return vector_const(tuple(lane for lane in lanes if lane)) if all(lanes) else None


def _identity(inst: Inst) -> Value | None:
    op, left, right = inst.op, inst.args[0], inst.args[-1]
    if op in _NEUTRAL and right is splat(inst.type, _NEUTRAL[op]):
        return left
    if op in _ABSORBING and right is splat(inst.type, _ABSORBING[op]):
        return right
    if _negated(inst):
        return _negated(left)
    extension = made_by(left, ops.SEXT)
    if (
        op in (ops.EQ, ops.NE)
        and extension
        and extension.args[0].type is inst.type
        and right is splat(left.type, 0)
    ):
        mask = extension.args[0]
        return mask if op is ops.NE else Builder.before(inst).binary(ops.XOR, mask, splat(inst.type, 1))
    return None


def _of_splats(inst: Inst) -> Value | None:
    """What is the same in every lane is computed once. A mask is dearer to spread than to compute."""
    assert isinstance(inst.type, VectorType)
    if I1 in (inst.type.lane, lane_of(inst.args[0].type)) or all(
        isinstance(arg, Constant) for arg in inst.args
    ):
        return None
    spread: list[Source] = []
    for arg in inst.args:
        first, *others = sources_of(arg)
        if isinstance(first, Lane | Undef) or any(other is not first for other in others):
            return None
        spread.append(first)
    build = Builder.before(inst)
    scalars = [
        scalar_from(build, each, lane_of(arg.type)) for each, arg in zip(spread, inst.args, strict=True)
    ]
    return gather(build, [build.compute(inst.op, inst.type.lane, *scalars)] * inst.type.count)
