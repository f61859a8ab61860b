"""Whether four trips at once take fewer cycles than four in a row, by a rough count of instructions."""

from collections.abc import Iterable

from toolchain.analysis.costs import becomes_a_call, size_of, takes_long
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.simd import starts_life
from toolchain.ir.types import PTR, PointerType, Type, integer, vector
from toolchain.ir.values import Const, Value, undef, vector_const
from toolchain.legalize import lane_table
from toolchain.opt.simd.divergence import Divergence
from toolchain.opt.simd.legality import Obstacle
from toolchain.target.machine import Machine
from toolchain.target.registers import LANES

ANY_LANE = 7  # instructions to branch on whether some lane is set
_FIRST_LANE = 2  # the same at the end of a loop, where the first lane mostly decides
_MARGIN = 0.9  # the share of the scalar time that is worth the extra code
_TRIPS = 8  # what an inner loop is taken to run
_TAKEN = 0.7  # the share of the trips that reach a block behind a varying branch
_WAIT, _CALL = 8, 30
_MOVES = LANES - 1  # to take a vector apart, or to put one together


def lanes_of(type_: Type) -> Type:
    """Pointers travel as integers."""
    return vector(integer(32) if isinstance(type_, PointerType) else type_, LANES)


def check(divergence: Divergence) -> None:
    loops, machine = divergence.flow.loops, divergence.flow.function.machine
    scalar = packed = 0.0
    for block in divergence.order:
        weight, is_masked = _TRIPS ** loops.depth(block), bool(divergence.deferred[block])
        for inst in block.insts:
            own = _scalar_cost(inst, machine)
            scalar += weight * LANES * own * (_TAKEN if is_masked else 1)
            packed += weight * _vector_cost(inst, own, divergence, is_masked)
        if is_masked and divergence.is_latch(block):
            packed += weight * _FIRST_LANE
    if packed >= _MARGIN * scalar:
        raise Obstacle("it would not pay, as too much of it must go lane by lane")


def cost_of(blocks: Iterable[Block], divergence: Divergence) -> int:
    """Of running each once under a mask."""
    machine = divergence.flow.function.machine
    insts = (inst for block in blocks for inst in block.insts)
    return sum(_vector_cost(inst, _scalar_cost(inst, machine), divergence, True) for inst in insts)


def _scalar_cost(inst: Inst, machine: Machine) -> int:
    if starts_life(inst):
        return 0
    if inst.op is ops.CALL or becomes_a_call(inst, machine):
        return _CALL
    return _WAIT if takes_long(inst.op, machine) else size_of(inst)


def _vector_cost(inst: Inst, own: int, divergence: Divergence, is_masked: bool) -> int:
    if inst not in divergence.varying or inst in divergence.strides or starts_life(inst):
        return own
    if inst.op in (ops.PHI, ops.FREEZE):
        return len(inst.args) - 1 if inst.op is ops.PHI else 1
    if inst.op.is_terminator:
        return 2 * len(inst.blocks) - 1
    if is_contiguous(inst, divergence) and not is_masked:
        return 1
    moves = _MOVES * sum(
        each in divergence.varying and each not in divergence.strides for each in (inst, *inst.args)
    )
    if goes_lane_by_lane(inst):
        return LANES * (own + is_masked) + moves
    if inst.op in (ops.PTRADD, ops.PTRTOINT, ops.INTTOPTR):
        return own
    trial = Inst(inst.op, lanes_of(inst.type), map(_spread, inst.args), inst.attr)
    return {"unroll": LANES * own + moves, "expand": 3 * own}.get(lane_table.row_for(trial).action, own)


def _spread(value: Value) -> Value:
    if isinstance(value, Const) and not isinstance(value.type, PointerType):
        return vector_const((value,) * LANES)
    return undef(lanes_of(value.type))


def goes_lane_by_lane(inst: Inst) -> bool:
    return inst.op in ops.MEMORY_ACCESSES or inst.op in (ops.CALL, ops.INTRINSIC)


def is_contiguous(inst: Inst, divergence: Divergence) -> bool:
    """Whether it is a load or a store whose lanes are neighbours in the local store."""
    if inst.op not in (ops.LOAD, ops.STORE) or inst.args[0].type is not PTR:
        return False
    moved = inst if inst.op is ops.LOAD else inst.args[1]
    return moved.type.bits == 8 * divergence.strides.get(inst.args[0], 0)
