"""`choose-lanes`: unrolls the vectors that would cost more in registers than as scalars.

A *web* is a set of instructions that pass vectors to one another. It stays in registers or is unrolled as a
whole, so the moves into and out of lanes are weighed against the arithmetic that they spare.
"""

from toolchain.analysis.lanes import Lane, constant_index, count_of, is_vector, keeps_lanes, source_of
from toolchain.edit.rewiring import reachable_flow
from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value
from toolchain.legalize import lane_table, table
from toolchain.legalize.lanes import split_signatures
from toolchain.legalize.vectors import VectorSplitter, scalar_types
from toolchain.target.registers import LANES

_TRIPS, _DEEPEST = 8, 4  # what a loop is taken to run, and the deepest that counts
_EXPANDED = 2  # instructions, for an operation that is not one
_ONLY_MOVE = (ops.PHI, ops.FREEZE, ops.BITCAST, ops.GET_LANE, ops.SET_LANE, ops.SHUFFLE)


def run(function: Function) -> bool:
    split_signatures(function)
    loops = reachable_flow(function).loops
    unrolled: set[Inst] = set()
    for web in _webs(function):
        needed = _needed_lanes(web)
        gain = 0
        for inst in web:
            saved = _scalar_cost(inst, needed.get(inst, 0).bit_count()) - _vector_cost(inst)
            if _crosses_a_call_whole(inst, function):  # only scalars would need this move
                saved = 1
            gain += saved * _TRIPS ** min(loops.depth(inst.block), _DEEPEST)
        if gain <= 0:
            unrolled.update(web)
    if unrolled:
        VectorSplitter(function).rewrite_all(
            [(inst, table.unrolling_rule(inst)) for inst in function.instructions() if inst in unrolled]
        )
    return True


def _webs(function: Function) -> list[list[Inst]]:
    webs: list[list[Inst]] = []
    seen: set[Inst] = set()
    for first in function.instructions():
        if first in seen or not lane_table.vector_types(first):
            continue
        seen.add(first)
        webs.append(web := [first])
        for inst in web:
            makers = [arg for arg in inst.args if isinstance(arg, Inst) and is_vector(arg)]
            users = inst.users if is_vector(inst) else ()
            neighbours = [each for each in dict.fromkeys([*makers, *users]) if each not in seen]
            seen.update(neighbours)
            web += neighbours
    return webs


def _needed_lanes(web: list[Inst]) -> dict[Value, int]:
    """A bit for each lane of each vector that something reads."""
    needed: dict[Value, int] = {}
    waiting = dict.fromkeys(inst for inst in web if not is_vector(inst))
    while waiting:
        inst = waiting.popitem()[0]
        for arg in filter(is_vector, inst.args):
            every_lane = (1 << count_of(arg.type)) - 1
            lanes = needed.get(arg, 0) | (_lanes_read(inst, needed.get(inst, 0)) & every_lane)
            if isinstance(arg, Inst) and lanes != needed.get(arg):
                needed[arg], waiting[arg] = lanes, None
    return needed


def _lanes_read(inst: Inst, needed: int) -> int:
    if inst.op is ops.GET_LANE and (index := constant_index(inst)) is not None:
        return 1 << index
    is_lanewise = (
        is_vector(inst) and inst.op is not ops.SHUFFLE and (inst.op is not ops.BITCAST or keeps_lanes(inst))
    )
    return needed if is_lanewise else -1


def _scalar_cost(inst: Inst, lanes: int) -> int:
    """In instructions, if so many lanes of its result are read."""
    if inst.op is ops.STORE:
        return len(scalar_types(inst.args[1].type))
    if inst.op in _ONLY_MOVE or inst.op is ops.SEXT:
        return 0
    if table.unrolling_rule(inst).action == "promote":
        return min(lanes, len(scalar_types(inst.type)))
    return 2 * lanes if inst.op is ops.SELECT else lanes


def _vector_cost(inst: Inst) -> int:
    row, types = lane_table.row_for(inst), lane_table.vector_types(inst)
    count = max(type_.count for type_ in types)
    registers = -(-count // LANES)
    if row is lane_table.UNROLL:
        moves = sum(type_.count - 1 for type_ in types if lane_table.fits_registers(type_))
        return _scalar_cost(inst, count) + (1 if inst.op in (ops.GET_LANE, ops.SET_LANE) and moves else moves)
    if inst.op is ops.GET_LANE:
        return 0 if constant_index(inst) == 0 else 1
    if inst.op is ops.SET_LANE:
        source, index = source_of(inst.args[2]), constant_index(inst) or 0
        is_spread = index > 0 and source == source_of(Lane(inst.args[0], index - 1))
        return 0 if is_spread else 1
    if inst.op is ops.SHUFFLE:
        return 1 if len(set(inst.lane_indices)) == 1 else LANES
    if inst.op in _ONLY_MOVE or inst.op in (ops.SEXT, ops.TRUNC):
        return 0
    is_one = row.action == "legal" and not any(type_.lane in lane_table.NARROW_LANES for type_ in types)
    return registers if is_one else registers * _EXPANDED


def _crosses_a_call_whole(inst: Inst, function: Function) -> bool:
    """Whether it only takes a vector apart to pass it, or puts one together that has arrived."""
    if lane_table.row_for(inst) is lane_table.UNROLL:
        return False
    if inst.op is ops.GET_LANE:
        return all(_passes_lanes(user, function) for user in inst.users)
    return inst.op is ops.SET_LANE and _arrives_in_lanes(source_of(inst.args[2]), function)


def _passes_lanes(inst: Inst, function: Function) -> bool:
    """Whether it is a call or a return for which the backend will likely keep a vector whole."""
    if inst.op is ops.BITCAST:
        return all(_passes_lanes(user, function) for user in inst.users)
    callee = function if inst.op is ops.RETURN else inst.args[0] if inst.op is ops.CALL else None
    return isinstance(callee, Function) and callee.linkage == "internal"


def _arrives_in_lanes(source: object, function: Function) -> bool:
    if isinstance(source, Inst) and source.op is ops.EXTRACT and isinstance(call := source.args[0], Inst):
        return _passes_lanes(call, function)
    return isinstance(source, Argument) and function.linkage == "internal"
