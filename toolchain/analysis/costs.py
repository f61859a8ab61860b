"""Rough sizes, in machine instructions, for the passes that trade size for speed."""

from collections.abc import Iterable

from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.types import F64
from toolchain.ir.values import Const

_FREE = frozenset({
    ops.PHI, ops.FREEZE, ops.JUMP, ops.ALLOCA, ops.EXTRACT, ops.UNREACHABLE,
    ops.BITCAST, ops.PTRTOINT, ops.INTTOPTR, ops.TRUNC,
})  # fmt: skip
# These wait sixteen cycles on a unit that all threads share, or become calls.
SLOW = frozenset({ops.FDIV, ops.FSQRT, ops.FINVSQRT, ops.SDIV, ops.UDIV, ops.SREM, ops.UREM, ops.MATH})


def is_slow(inst: Inst) -> bool:
    return inst.op in SLOW or inst.type is F64 or (inst.op is ops.MUL and inst.type.bits > 32)


def size_of(inst: Inst) -> int:
    op = inst.op
    if op in _FREE or (op is ops.PTRADD and isinstance(inst.args[1], Const)):
        return 0
    if op is ops.CALL:
        return 1 + len(inst.args)
    if op in (ops.FMINNUM, ops.FMAXNUM, ops.COPYSIGN):
        return 3
    if op is ops.SWITCH:
        return len(inst.blocks)
    if op in ops.BLOCK_WRITES:
        return 6
    return 1 if inst.type.bits <= 32 else inst.type.bits // 16


def code_size(blocks: Iterable[Block]) -> int:
    """Phis and jumps are free one by one, but a block full of them is not free to copy."""
    return sum(max(sum(map(size_of, block.insts)), len(block.insts) // 3, 1) for block in blocks)
