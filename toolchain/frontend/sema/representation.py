"""The machine's view of C's scalars and vectors, which folding and IR generation share."""

from toolchain.frontend.sema.typed import Constant
from toolchain.frontend.sema.types import (
    BOOL,
    GLOBAL,
    INT,
    ComplexType,
    FloatType,
    IntegerType,
    PointerType,
    Type,
    VectorType,
)
from toolchain.ir import ops
from toolchain.ir import types as ir
from toolchain.ir.ops import Op
from toolchain.ir.values import Const, const


def machine_type(ctype: Type) -> ir.Type:
    if ctype is INT:
        return ir.I32
    if isinstance(ctype, FloatType):
        return ir.F32 if ctype.width == 32 else ir.F64
    if isinstance(ctype, PointerType):
        return ir.GPTR if ctype.quals & GLOBAL else ir.PTR
    if isinstance(ctype, IntegerType):
        return ir.I8 if ctype is BOOL else ir.integer(ctype.width)
    if isinstance(ctype, VectorType):
        return ir.vector(machine_type(ctype.element), ctype.lanes)
    if isinstance(ctype, ComplexType):
        return ir.vector(machine_type(ctype.element), 2)
    return ir.VOID


def machine_constant(constant: Constant) -> Const:
    return const(machine_type(constant.type), constant.value)


def lane_type(ctype: Type) -> Type:
    return ctype.element if isinstance(ctype, VectorType) else ctype


def is_signed(ctype: Type) -> bool:
    return isinstance(ctype, IntegerType) and ctype.signed


def float_conversion(source: Type, target: Type) -> Op:
    """The operation between two arithmetic types of which at least one is floating."""
    if not isinstance(source, FloatType):
        return ops.SITOFP if is_signed(source) else ops.UITOFP
    if not isinstance(target, FloatType):
        return ops.FPTOSI if is_signed(target) else ops.FPTOUI
    return ops.FPEXT if target.size > source.size else ops.FPTRUNC
