"""The operations that are both instructions and constant expressions, lowered once for either use."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.fold import fold
from toolchain.ir.ops import Op
from toolchain.ir.types import I1, I32, IntType, Type, VectorType, with_lane
from toolchain.ir.typing_rules import is_well_typed
from toolchain.ir.values import Const, Constant, Value, const_expr, i32, splat
from toolchain.llvm import types as llvm
from toolchain.llvm.scanner import ReadError, unsupported

Compute: TypeAlias = Callable[..., Value]  # (op, type, *args)

_ARITHMETIC = ("add", "sub", "mul", "sdiv", "udiv", "srem", "urem", "fadd", "fsub", "fmul", "fdiv")
_BITWISE = ("and", "or", "xor", "shl", "lshr", "ashr")
_RESIZES = ("trunc", "zext", "sext", "fptrunc", "fpext")
_CONVERSIONS = ("sitofp", "uitofp", "fptosi", "fptoui", "ptrtoint", "inttoptr", "bitcast")

BINARY = {name: ops.BY_NAME[name] for name in (*_ARITHMETIC, *_BITWISE)}
CASTS = {name: ops.BY_NAME[name] for name in (*_RESIZES, *_CONVERSIONS)} | {"ptrtoaddr": ops.PTRTOINT}
OPERATIONS = frozenset((*BINARY, *CASTS, "icmp", "fcmp", "fneg", "select", "getelementptr"))

_INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
# The comparisons of which one must hold, and whether the answer is then turned round.
_FLOAT_PREDICATES = {
    "oeq": ((ops.FEQ,), False), "une": ((ops.FNE,), False),
    "olt": ((ops.FLT,), False), "uge": ((ops.FLT,), True),
    "ole": ((ops.FLE,), False), "ugt": ((ops.FLE,), True),
    "ogt": ((ops.FGT,), False), "ule": ((ops.FGT,), True),
    "oge": ((ops.FGE,), False), "ult": ((ops.FGE,), True),
    "uno": ((ops.FUNO,), False), "ord": ((ops.FUNO,), True),
    "one": ((ops.FLT, ops.FGT), False), "ueq": ((ops.FLT, ops.FGT), True),
    "false": ((), False), "true": ((), True),
}  # fmt: skip


class CheckingBuilder(Builder):
    """Refuses an ill-typed instruction at once, while its line is known."""

    def emit(
        self, op: Op, type_: Type, args: Sequence[Value] = (), attr: Any = None, blocks: Sequence[Block] = ()
    ) -> Inst:
        if op is not ops.RETURN:
            _check(op, type_, args, attr)
        return super().emit(op, type_, args, attr, blocks)

    def compute(self, op: Op, type_: Type, *args: Value) -> Value:
        _check(op, type_, args)
        return fold(op, type_, args) or super().emit(op, type_, args)


def compute_constant(op: Op, type_: Type, *args: Constant) -> Constant:
    _check(op, type_, args)
    return fold(op, type_, args) or const_expr(op, type_, args)


def _check(op: Op, type_: Type, args: Sequence[Value], attr: Any = None) -> None:
    types = [arg.type for arg in args]
    if not is_well_typed(op, type_, types, attr):
        raise ReadError(f"'{op}' cannot take ({', '.join(map(str, types))}) and give {type_}")


def compare(compute: Compute, instruction: str, predicate: str, left: Value, right: Value) -> Value:
    result = with_lane(left.type, I1)
    if instruction == "icmp" and predicate in _INTEGER_PREDICATES:
        return compute(ops.BY_NAME[predicate], result, left, right)
    if instruction == "icmp" or predicate not in _FLOAT_PREDICATES:
        raise ReadError(f"'{instruction}' has no predicate '{predicate}'")
    tests, is_inverted = _FLOAT_PREDICATES[predicate]
    answers = [compute(op, result, left, right) for op in tests] or [splat(result, 0)]
    answer = compute(ops.OR, result, *answers) if len(answers) == 2 else answers[0]
    return compute(ops.XOR, result, answer, splat(result, 1)) if is_inverted else answer


def element_address(compute: Compute, pointee: llvm.Type, base: Value, indices: list[Value]) -> Value:
    """`getelementptr`. The constant part is added last, where a load or a store can absorb it."""
    if any(isinstance(value.type, VectorType) for value in (base, *indices)):
        raise unsupported("'getelementptr' on vectors")
    offset = 0
    current: llvm.Type = llvm.Array(pointee, 0)
    for index in indices:
        if isinstance(current, llvm.Struct) and isinstance(index, Const):
            field_offset, current = current.member(index.signed)
            offset += field_offset
            continue
        current = _element_of(current)
        if not isinstance(index, Const):
            base = compute(ops.PTRADD, base.type, base, _scaled(compute, index, current.size))
        elif index.bits:
            offset += index.signed * current.size
    return compute(ops.PTRADD, base.type, base, i32(offset)) if offset else base


def _element_of(type_: llvm.Type) -> llvm.Type:
    if isinstance(type_, llvm.Array):
        return type_.element
    if isinstance(type_, llvm.Scalar) and isinstance(type_.scalar, VectorType):
        return llvm.Scalar(type_.scalar.lane)
    raise ReadError(f"'getelementptr' cannot take this index into the type '{type_.name}'")


def _scaled(compute: Compute, index: Value, stride: int) -> Value:
    if isinstance(index.type, IntType) and index.type is not I32:
        index = compute(ops.SEXT if index.type.bits < 32 else ops.TRUNC, I32, index)
    return index if stride == 1 else compute(ops.MUL, I32, index, i32(stride))
