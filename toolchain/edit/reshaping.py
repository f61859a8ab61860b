"""Moving bits between values of different types, as a store and an overlapping load would."""

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.types import Type, VectorType, integer, lane_of
from toolchain.ir.values import Value, const, i32
from toolchain.support.integers import mask


def fills_its_bytes(type_: Type) -> bool:
    return lane_of(type_).bits % 8 == 0


def extract_part(build: Builder, whole: Value, offset: int, type_: Type) -> Value:
    """The value of this type that starts `offset` bytes into `whole`."""
    if type_.size != whole.type.size:
        if lane := _lane_holding(whole.type, offset, type_.size):
            whole = build.emit(ops.GET_LANE, lane, (whole, i32(offset // lane.size)))
            return extract_part(build, whole, offset % lane.size, type_)
        whole = _as_integer(build, whole)
        if offset:
            whole = build.binary(ops.LSHR, whole, const(whole.type, 8 * offset))
        whole = build.resize(whole, integer(type_.bits))
    return build.cast(ops.BITCAST, whole, type_)


def insert_part(build: Builder, whole: Value, offset: int, part: Value) -> Value:
    """`whole` with `part` in place of its bytes from `offset` on."""
    lane = _lane_holding(whole.type, offset, part.type.size)
    if lane and lane.size == part.type.size:
        args = (whole, i32(offset // lane.size), build.cast(ops.BITCAST, part, lane))
        return build.emit(ops.SET_LANE, whole.type, args)
    bits = _as_integer(build, whole)
    kept = build.binary(ops.AND, bits, const(bits.type, ~(mask(part.type.bits) << 8 * offset)))
    added = build.resize(_as_integer(build, part), bits.type)
    if offset:
        added = build.binary(ops.SHL, added, const(bits.type, 8 * offset))
    return build.cast(ops.BITCAST, build.binary(ops.OR, kept, added), whole.type)


def _lane_holding(type_: Type, offset: int, size: int) -> Type | None:
    if isinstance(type_, VectorType) and offset % type_.lane.size + size <= type_.lane.size:
        return type_.lane
    return None


def _as_integer(build: Builder, value: Value) -> Value:
    return build.cast(ops.BITCAST, value, integer(value.type.bits))
