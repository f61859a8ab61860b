"""What happens to each operation on vectors, on a machine whose registers hold them.

A register holds four `i32`s, four `f32`s, or four `i1`s as -1 or 0. A row applies to an operation by the
lanes of its operands, or of the value that it moves. Where a row applies but the types are others, they are
promoted or split first. Where none does, the operation is unrolled.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from toolchain.analysis.lanes import constant_index, splat_constant
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.ops import Op
from toolchain.ir.types import F32, I1, I8, I16, I32, PTR, Type, VectorType, lane_of
from toolchain.ir.values import VectorConst
from toolchain.target.registers import LANES

NARROW_LANES = (I8, I16)
_FEWEST_LANES = 3
_INTEGERS, _WORDS, _EVERY = ("i32", "i16", "i8"), ("i32", "f32"), ("i32", "f32", "i16", "i8", "i1")
_SIGNED_TESTS = (ops.EQ, ops.SLT, ops.SLE, ops.SGT, ops.SGE)


def fits_registers(type_: Type) -> bool:
    return (
        isinstance(type_, VectorType)
        and type_.count >= _FEWEST_LANES
        and type_.lane in (I32, F32, I1, I8, I16)
    )


class Condition(NamedTuple):
    text: str
    holds: Callable[[Inst], bool]


class Row(NamedTuple):
    operations: tuple[Op, ...]
    kinds: tuple[str, ...]  # of lane
    action: Literal["legal", "promote", "split", "expand", "unroll"]
    result: str  # for the manual
    condition: Condition | None = None


_SAME_COUNT = Condition("one constant count", lambda inst: bool(splat_constant(inst.args[1])))
_CONSTANT_COUNTS = Condition("constant counts", lambda inst: isinstance(inst.args[1], VectorConst))
_KNOWN_LANE = Condition("a constant index", lambda inst: constant_index(inst) is not None)
_ONE_REGISTER = Condition(
    "four lanes on both sides",
    lambda inst: all(
        each.type.bits == 32 * LANES and lane_of(each.type).bits == 32 for each in (inst, *inst.args)
    ),
)
_LOCAL = Condition(
    "the local store, not volatile, whole registers",
    lambda inst: inst.args[0].type is PTR and not inst.is_volatile and inst.access_size % (4 * LANES) == 0,
)
_TO_WORDS = Condition("a result of words", lambda inst: lane_of(inst.type) is I32)
_TO_MASK = Condition("a result of `i1`s", lambda inst: lane_of(inst.type) is I1)

ROWS = (
    Row((ops.PHI, ops.SELECT), _EVERY, "legal", "moves; `bmnz_v`"),
    Row((ops.AND, ops.OR, ops.XOR), (*_INTEGERS, "i1"), "legal", "`and_v`, `or_v`, `xor_v`, `bmnz_v`"),
    Row((ops.ADD, ops.SUB, ops.MUL, ops.SDIV, ops.SREM), _INTEGERS, "legal", "one instruction"),
    Row((*_SIGNED_TESTS, ops.SITOFP, ops.POPCOUNT), _INTEGERS, "legal", "one instruction"),
    Row((ops.FADD, ops.FSUB, ops.FMUL, ops.FDIV, ops.FLT, ops.FGT), ("f32",), "legal", "one instruction"),
    Row((ops.SHL,), _INTEGERS, "legal", "`slli_w`", _SAME_COUNT),
    Row((ops.SEXT,), ("i1",), "legal", "nothing", _TO_WORDS),
    Row((ops.BITCAST, ops.SHUFFLE), _WORDS, "legal", "nothing; moves of lanes", _ONE_REGISTER),
    Row((ops.GET_LANE, ops.SET_LANE), _WORDS, "legal", "moves of lanes", _KNOWN_LANE),
    Row((ops.LOAD, ops.STORE), _WORDS, "legal", "`ld_w`, `st_w`", _LOCAL),
    Row((ops.SHL,), _INTEGERS, "expand", "a product", _CONSTANT_COUNTS),
    Row((ops.NE, ops.ULT, ops.ULE, ops.UGT, ops.UGE), _INTEGERS, "expand", "a signed comparison"),
    Row((ops.FLE, ops.FGE, ops.FEQ, ops.FNE, ops.FUNO), ("f32",), "expand", "`<`, and tests for NaNs"),
    Row((ops.FMIN, ops.FMAX, ops.FMINNUM, ops.FMAXNUM), ("f32",), "expand", "a comparison and a `select`"),
    Row((ops.FNEG, ops.FABS, ops.COPYSIGN), ("f32",), "expand", "sign-bit logic"),
    Row((ops.ZEXT, ops.SITOFP, ops.UITOFP), ("i1",), "expand", "a `select` of constants"),
    Row((ops.TRUNC,), _INTEGERS, "expand", "a test of the low bit", _TO_MASK),
    Row((ops.FREEZE,), _EVERY, "expand", "its operand"),
    Row((ops.TRUNC, ops.ZEXT, ops.SEXT), (*_INTEGERS, "i1"), "promote", "nothing, or an extension in place"),
    Row((ops.UITOFP, ops.UDIV, ops.UREM), ("i16", "i8"), "promote", "the signed operation"),
)  # fmt: skip
PROMOTE = Row((), ("i16", "i8"), "promote", "lanes of `i32`, extended only where the high bits matter")
SPLIT = Row((), (), "split", "a register for each four lanes; the last may have lanes to spare")
UNROLL = Row((), _EVERY, "unroll", "scalars, which are legalized in turn")


def vector_types(inst: Inst) -> list[VectorType]:
    return [each.type for each in (inst, *inst.args) if isinstance(each.type, VectorType)]


def row_for(inst: Inst) -> Row:
    """What becomes of the operation once its types are those of registers."""
    types = vector_types(inst)
    if not types or not all(map(fits_registers, types)):
        return UNROLL
    lane = types[0].lane if inst.op in (ops.SELECT, ops.PHI) else types[-1].lane
    for row in ROWS:
        if (
            inst.op in row.operations
            and lane.name in row.kinds
            and (not row.condition or row.condition.holds(inst))
        ):
            return row
    return UNROLL


def step_for(inst: Inst) -> Row | None:
    """The next step for an instruction that has a vector, or None if it is legal."""
    row, types = row_for(inst), vector_types(inst)
    if row is UNROLL:
        return row
    if any(type_.lane in NARROW_LANES for type_ in types):
        return PROMOTE
    if any(type_.count != LANES for type_ in types):
        return SPLIT
    return None if row.action == "legal" else row
