"""Which operand and result types each operation takes."""

import re
from collections.abc import Sequence

from toolchain.ir import ops
from toolchain.ir.builder import INTRINSIC_TYPES, intrinsic_result
from toolchain.ir.code import Assembly, Attr, Slot
from toolchain.ir.ops import Op
from toolchain.ir.signature import Signature
from toolchain.ir.types import (
    I1,
    I32,
    PTR,
    VOID,
    FloatType,
    IntType,
    PointerType,
    TupleType,
    Type,
    VectorType,
    lane_of,
    result_type,
    results_of,
    vector,
    with_lane,
)
from toolchain.support.integers import exact_log2
from toolchain.target.intrinsics import Intrinsic
from toolchain.target.registers import NAMES as REGISTERS

# The kinds that a cast goes from and to, and whether it widens (1), narrows (-1) or may do either (0).
_CASTS: dict[Op, tuple[type, type, int]] = {
    ops.TRUNC: (IntType, IntType, -1),
    ops.ZEXT: (IntType, IntType, 1),
    ops.SEXT: (IntType, IntType, 1),
    ops.FPTRUNC: (FloatType, FloatType, -1),
    ops.FPEXT: (FloatType, FloatType, 1),
    ops.SITOFP: (IntType, FloatType, 0),
    ops.UITOFP: (IntType, FloatType, 0),
    ops.FPTOSI: (FloatType, IntType, 0),
    ops.FPTOUI: (FloatType, IntType, 0),
    ops.PTRTOINT: (PointerType, IntType, 0),
    ops.INTTOPTR: (IntType, PointerType, 0),
}
_FIXED: dict[Op, tuple[Type, list[Type]]] = {
    ops.ADDC: (result_type((I32, I1)), [I32, I32, I1]),
    ops.LOAD8: (I32, [PTR]),
    ops.LOAD16: (I32, [PTR]),
    ops.STORE8: (VOID, [PTR, I32]),
    ops.STORE16: (VOID, [PTR, I32]),
    ops.STACK_ALLOC: (PTR, [I32]),
    ops.STACK_SAVE: (PTR, []),
    ops.STACK_RESTORE: (VOID, [PTR]),
    ops.VA_START: (PTR, []),
    ops.JUMP: (VOID, []),
    ops.BRANCH: (VOID, [I1]),
    ops.UNREACHABLE: (VOID, []),
}


def is_well_typed(op: Op, result: Type, args: list[Type], attr: Attr = None) -> bool:
    """A `return` is left to the caller, who knows the function."""
    if op in _FIXED:
        return (result, args) == _FIXED[op]
    if op is ops.EXTRACT:
        members = args[0].members if len(args) == 1 and isinstance(args[0], TupleType) else ()
        return isinstance(attr, int) and members[attr : attr + 1] == (result,)
    if any(arg.bits == 0 for arg in args):
        return False
    domain, _, form = op.shape.partition("-")
    if form:
        return _is_arithmetic(FloatType if domain == "float" else IntType, form, result, args)
    if op.shape == "cast":
        return len(args) == 1 and _is_cast(op, args[0], result)
    return _is_special(op, result, args, attr)


def is_well_formed(signature: Signature) -> bool:
    params = signature.params
    for param, following in zip(params, [*params[1:], None], strict=False):
        if (param.byval or param.sret) and param.type is not PTR:
            return False
        if param.low_half and not (
            following and not following.low_half and param.words == following.words == 1
        ):
            return False
    return True


def _is_arithmetic(kind: type, form: str, result: Type, args: Sequence[Type]) -> bool:
    if len(args) != (1 if form == "unary" else 2) or args[0] is not args[-1]:
        return False
    lane = lane_of(args[0])
    if form == "compare":
        fits = isinstance(lane, kind) or (kind is IntType and isinstance(lane, PointerType))
        return fits and result is with_lane(args[0], I1)
    return isinstance(lane, kind) and result is args[0]


def _is_cast(op: Op, source: Type, result: Type) -> bool:
    if op is ops.BITCAST:
        return source.bits == result.bits
    from_kind, to_kind, growth = _CASTS[op]
    return (
        isinstance(lane_of(source), from_kind)
        and isinstance(lane_of(result), to_kind)
        and with_lane(source, I1) is with_lane(result, I1)
        and (growth == 0 or growth * (result.bits - source.bits) > 0)
    )


def _is_special(op: Op, result: Type, args: list[Type], attr: Attr) -> bool:
    match op, args:
        case ops.PHI, _:
            return result.bits > 0 and all(arg is result for arg in args)
        case ops.FREEZE, [value]:
            return value is result
        case ops.MATH, [_, *_]:
            return isinstance(lane_of(result), FloatType) and all(arg is result for arg in args)
        case ops.SELECT, [condition, a, b]:
            return a is b is result and condition in (I1, with_lane(result, I1))
        case ops.GET_LANE, [VectorType(lane=lane), index]:
            return index is I32 and result is lane
        case ops.SET_LANE, [VectorType(lane=lane) as whole, index, value]:
            return index is I32 and value is lane and result is whole
        case ops.SHUFFLE, [VectorType(lane=lane, count=count) as a, b] if isinstance(attr, tuple):
            return a is b and result is vector(lane, len(attr)) and all(n in range(2 * count) for n in attr)
        case ops.PTRADD, [PointerType() as pointer, offset]:
            has_valid_bounds = attr is None or (isinstance(attr, tuple) and len(attr) == 2)
            return offset is I32 and result is pointer and has_valid_bounds
        case ops.LOAD, [PointerType() as pointer]:
            return result.bits > 0 and (pointer is PTR or result.bits % 32 == 0)
        case ops.STORE, [PointerType() as pointer, value]:
            return result is VOID and (pointer is PTR or value.bits % 32 == 0)
        case ops.MEMCPY | ops.MEMMOVE, [PointerType(), PointerType(), size]:
            return result is VOID and size is I32
        case ops.MEMSET, [PointerType(), byte, size]:
            return result is VOID and byte is size is I32
        case ops.ALLOCA, [] if isinstance(attr, Slot):
            return result is PTR and attr.size >= 0 and exact_log2(attr.align) is not None
        case ops.CALL, _ if isinstance(attr, Signature):
            fits = args == [PTR, *(param.type for param in attr.params)] and result is attr.result_type
            return fits and is_well_formed(attr)
        case ops.INTRINSIC, _ if isinstance(attr, Intrinsic):
            fits = args == [INTRINSIC_TYPES[letter] for letter in attr.params]
            return fits and result is intrinsic_result(attr) and attr.operation is None
        case ops.ASM, _ if isinstance(attr, Assembly):
            return all(each is I32 for each in (*results_of(result), *args)) and _fits(
                attr, result, len(args)
            )
        case ops.SWITCH, [IntType(bits=bits)] if isinstance(attr, tuple):
            return result is VOID and len(set(attr)) == len(attr) and all(n in range(1 << bits) for n in attr)
    return False


def _fits(assembly: Assembly, result: Type, inputs: int) -> bool:
    outputs, constraints = len(results_of(result)), assembly.constraints
    numbers = [str(number) for number in range(len(constraints))]
    return (
        len(constraints) == outputs + inputs
        and all(each in ("r", *REGISTERS) for each in constraints[:outputs])
        and all(each in ("r", "i", *REGISTERS, *numbers[:outputs]) for each in constraints[outputs:])
        and all(each in ("memory", *REGISTERS) for each in assembly.clobbers)
        and all(each in ("%", "=", *numbers) for each in re.findall("%([%=]|[0-9]*)", assembly.text))
    )
