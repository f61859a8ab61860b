"""Taking a vector's lanes, and putting lanes together."""

from collections.abc import Sequence

from toolchain.analysis.lanes import Lane, Source
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.types import Type, lane_of, vector
from toolchain.ir.values import Const, Undef, Value, i32, undef, vector_const


def scalar_from(build: Builder, source: Source, type_: Type) -> Value:
    if isinstance(source, Lane):
        source = build.emit(ops.GET_LANE, lane_of(source.vector.type), (source.vector, i32(source.number)))
    return undef(type_) if isinstance(source, Undef) else build.cast(ops.BITCAST, source, type_)


def gather(build: Builder, lanes: Sequence[Value]) -> Value:
    constants = tuple(lane if isinstance(lane, Const) else undef(lane.type) for lane in lanes)
    is_blank = all(isinstance(lane, Undef) for lane in constants)
    whole: Value = undef(vector(lanes[0].type, len(lanes))) if is_blank else vector_const(constants)
    for number, lane in enumerate(lanes):
        if not isinstance(lane, Const | Undef):
            whole = build.emit(ops.SET_LANE, whole.type, (whole, i32(number), lane))
    return whole
