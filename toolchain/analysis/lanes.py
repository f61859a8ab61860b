"""Where each lane of a vector comes from."""

from typing import NamedTuple

from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.types import Type, VectorType
from toolchain.ir.values import Const, Undef, Value, VectorConst, undef

_MOST_STEPS = 64


class Lane(NamedTuple):
    vector: Value
    number: int


Source = Value | Lane  # which has the lane's bits, though perhaps another type


def count_of(type_: Type) -> int:
    assert isinstance(type_, VectorType)
    return type_.count


def is_vector(value: Value) -> bool:
    return isinstance(value.type, VectorType)


def constant_index(access: Inst) -> int | None:
    """Of a `getlane` or a `setlane`, if it is a constant and in range."""
    index = access.args[1]
    return index.bits if isinstance(index, Const) and index.bits < count_of(access.args[0].type) else None


def keeps_lanes(cast: Inst) -> bool:
    """Whether this is a `bitcast` between two scalars, or between vectors of one length."""
    if cast.op is not ops.BITCAST or is_vector(cast) != is_vector(cast.args[0]):
        return False
    return not is_vector(cast) or count_of(cast.type) == count_of(cast.args[0].type)


def source_of(start: Source, block: Block | None = None) -> Source:
    """Looks through the instructions that only move lanes: with a block, only through those in it."""
    source = start
    for _ in range(_MOST_STEPS):
        value = source.vector if isinstance(source, Lane) else source
        if isinstance(source, Lane) and isinstance(value, VectorConst | Undef):
            assert isinstance(value.type, VectorType)
            return value.lanes[source.number] if isinstance(value, VectorConst) else undef(value.type.lane)
        if not isinstance(value, Inst) or (block and value.block is not block):
            break
        earlier = _before_lane(value, source.number) if isinstance(source, Lane) else _before_scalar(value)
        if earlier is None:
            break
        source = earlier
    return source


def _before_scalar(inst: Inst) -> Source | None:
    if inst.op is ops.GET_LANE and (index := constant_index(inst)) is not None:
        return Lane(inst.args[0], index)
    return inst.args[0] if keeps_lanes(inst) else None


def _before_lane(inst: Inst, number: int) -> Source | None:
    if inst.op is ops.SET_LANE and (index := constant_index(inst)) is not None:
        return inst.args[2] if index == number else Lane(inst.args[0], number)
    if inst.op is ops.SHUFFLE:
        operand, index = divmod(inst.lane_indices[number], count_of(inst.args[0].type))
        return Lane(inst.args[operand], index)
    return Lane(inst.args[0], number) if keeps_lanes(inst) else None


def sources_of(vector: Value, block: Block | None = None) -> list[Source]:
    return [source_of(Lane(vector, number), block) for number in range(count_of(vector.type))]


def whole_vector(sources: list[Source]) -> Value | None:
    """The vector whose lanes these are, all and in order. An undefined one may be any."""
    known = [(number, each) for number, each in enumerate(sources) if not isinstance(each, Undef)]
    if not known or not isinstance(first := known[0][1], Lane) or count_of(first.vector.type) != len(sources):
        return None
    return first.vector if all(each == Lane(first.vector, number) for number, each in known) else None


def splat_constant(value: Value) -> Const | None:
    """The constant that is in each lane that is defined."""
    if not isinstance(value, VectorConst):
        return None
    lanes = {lane for lane in value.lanes if not isinstance(lane, Undef)}
    only = lanes.pop() if len(lanes) == 1 else None
    return only if isinstance(only, Const) else None
