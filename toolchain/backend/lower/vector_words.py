"""Once calls take and give whole vectors, keeps those whole in phis and in memory too.

A function that only hands a vector on has never seen it as more than four words.
"""

from toolchain.analysis.lanes import Lane, constant_index, source_of, sources_of, whole_vector
from toolchain.edit.lanes import join_loads, join_phis, join_stores
from toolchain.edit.rewiring import erase_dead_code, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value
from toolchain.target.registers import LANES

_ARRIVALS = (ops.CALL, ops.EXTRACT, ops.PHI)


def rejoin_vectors(function: Function) -> None:
    erase_dead_code(function)
    for block in reachable_flow(function).dominators.order:
        for pred in block.preds:
            for whole, phis in _phis_of_lanes(block, pred).items():
                if len(phis) == LANES:
                    join_phis([phis[number] for number in range(LANES)], whole.type)
    stored: dict[Value, list[Inst]] = {}  # the latest stores of each vector's lanes, from lane 0 on
    for inst in function.instructions():
        if inst.op is ops.SET_LANE and constant_index(inst) == LANES - 1 and (found := _as_one(inst)):
            inst.replace_uses(found)
        elif inst.op is ops.STORE and isinstance(lane := source_of(inst.args[1]), Lane):
            run = stored.get(lane.vector, [])[: lane.number]
            stored[lane.vector] = run = [*run, inst] if len(run) == lane.number else []
            if len(run) == LANES:
                join_stores(stored.pop(lane.vector), lane.vector)
    erase_dead_code(function)


def _phis_of_lanes(block: Block, pred: Block) -> dict[Value, dict[int, Inst]]:
    """For each vector that has arrived whole, the phis that this edge gives its lanes to."""
    found: dict[Value, dict[int, Inst]] = {}
    for phi in block.phis:
        lane = source_of(phi.incoming(pred))
        if isinstance(lane, Lane) and (not isinstance(lane.vector, Inst) or lane.vector.op in _ARRIVALS):
            found.setdefault(lane.vector, {})[lane.number] = phi
    return found


def _as_one(gathered: Inst) -> Value | None:
    sources = sources_of(gathered)
    if whole := whole_vector(sources):
        return Builder.before(gathered).cast(ops.BITCAST, whole, gathered.type)
    loads = [each for each in sources if isinstance(each, Inst) and each.op is ops.LOAD]
    return join_loads(loads, gathered.type) if len(set(loads)) == LANES else None
