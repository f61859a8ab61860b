"""Rough times, and sizes in machine instructions, for the passes that trade size for speed."""

from collections.abc import Iterable

from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.types import F32, F64, VectorType, lane_of
from toolchain.ir.values import Const
from toolchain.target import units
from toolchain.target.machine import Machine
from toolchain.target.registers import LANES

_FREE = frozenset({
    ops.PHI, ops.FREEZE, ops.JUMP, ops.ALLOCA, ops.EXTRACT, ops.UNREACHABLE,
    ops.BITCAST, ops.PTRTOINT, ops.INTTOPTR, ops.TRUNC,
})  # fmt: skip
_UNIT_OF = {
    ops.MUL: units.INTEGER_MULTIPLIER,
    ops.FMUL: units.FLOAT_MULTIPLIER,
    **dict.fromkeys((ops.FADD, ops.FSUB), units.FLOAT_ADDER),
    **dict.fromkeys((ops.FSQRT, ops.FINVSQRT), units.SQUARE_ROOT),
    **dict.fromkeys((ops.FDIV, ops.SDIV, ops.UDIV, ops.SREM, ops.UREM), units.DIVIDER),
}
_LONG_LATENCY = 8  # more than the instructions around one can usually cover


def latency(op: ops.Op, machine: Machine) -> int:
    """The cycles until a legal operation's result can be used."""
    return machine.units[_UNIT_OF[op]].latency if op in _UNIT_OF else 1


def takes_long(op: ops.Op, machine: Machine) -> bool:
    """Whether it is best started early, and never done twice."""
    return op is ops.MATH or latency(op, machine) >= _LONG_LATENCY


def latency_of(inst: Inst, machine: Machine) -> int:
    """Of a legal instruction that touches no memory."""
    if inst.op is ops.INTRINSIC:
        return machine.latencies[machine.instructions[inst.intrinsic.instruction]]
    return latency(inst.op, machine)


def becomes_a_call(inst: Inst, machine: Machine) -> bool:
    """Or as much code as one. Any other operation costs one cycle, unless its result is waited for."""
    op = inst.op
    if op in (ops.MATH, ops.UDIV, ops.UREM) or inst.type is F64:
        return True
    return op in _UNIT_OF and (
        lane_of(inst.type).bits > 32 or (inst.type is F32 and not machine.features.hard_float)
    )


def size_of(inst: Inst) -> int:
    op = inst.op
    if op in _FREE or (op is ops.PTRADD and isinstance(inst.args[1], Const)):
        return 0
    if op is ops.CALL:
        return 1 + len(inst.args)
    if op in (ops.FMINNUM, ops.FMAXNUM, ops.COPYSIGN):
        return 3
    if op is ops.ASM:
        return len(inst.assembly.text.replace(";", "\n").strip().splitlines())
    if op is ops.SWITCH:
        return len(inst.blocks)
    if op in ops.BLOCK_WRITES:
        return 6
    if isinstance(inst.type, VectorType):
        return -(-inst.type.count // LANES)
    return 1 if inst.type.bits <= 32 else inst.type.bits // 16


def code_size(blocks: Iterable[Block]) -> int:
    """Phis and jumps are free one by one, but a block full of them is not free to copy."""
    return sum(max(sum(map(size_of, block.insts)), len(block.insts) // 3, 1) for block in blocks)
