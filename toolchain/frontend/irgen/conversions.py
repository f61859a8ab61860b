"""Conversions between scalars, and lane by lane between vectors."""

from toolchain.frontend.sema.representation import float_conversion, is_signed, lane_type, machine_type
from toolchain.frontend.sema.types import FloatType, PointerType, Type
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.types import I32, lane_of
from toolchain.ir.values import Value


def convert(build: Builder, value: Value, source: Type, target: Type) -> Value:
    wanted = machine_type(target)
    if wanted is value.type:
        return value
    source, target = lane_type(source), lane_type(target)
    if isinstance(source, FloatType) or isinstance(target, FloatType):
        return build.cast(float_conversion(source, target), value, wanted)
    if isinstance(source, PointerType):
        if isinstance(target, PointerType):
            return build.cast(ops.BITCAST, value, wanted)
        return build.resize(build.cast(ops.PTRTOINT, value, I32), wanted, signed=True)  # as gcc extends it
    if isinstance(target, PointerType):
        return build.cast(ops.INTTOPTR, build.resize(value, I32, is_signed(source)), wanted)
    narrows = lane_of(wanted).bits < lane_of(value.type).bits
    return build.cast(ops.TRUNC if narrows else ops.SEXT if is_signed(source) else ops.ZEXT, value, wanted)
