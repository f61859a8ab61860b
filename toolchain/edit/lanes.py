"""Taking a vector's lanes, and putting lanes together."""

from collections.abc import Callable, Sequence

from toolchain.analysis.addresses import split_offset
from toolchain.analysis.lanes import Lane, Source, source_of, whole_vector
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.types import PTR, Type, lane_of, vector
from toolchain.ir.values import Const, Undef, Value, i32, undef, vector_const

_LONGEST_RUN = 48  # instructions, from the first of some accesses to the last


def scalar_from(build: Builder, source: Source, type_: Type) -> Value:
    if isinstance(source, Lane):
        source = build.emit(ops.GET_LANE, lane_of(source.vector.type), (source.vector, i32(source.number)))
    return undef(type_) if isinstance(source, Undef) else build.cast(ops.BITCAST, source, type_)


def gather(build: Builder, lanes: Sequence[Value]) -> Value:
    constants = tuple(lane if isinstance(lane, Const) else undef(lane.type) for lane in lanes)
    is_blank = all(isinstance(lane, Undef) for lane in constants)
    whole: Value = undef(vector(lanes[0].type, len(lanes))) if is_blank else vector_const(constants)
    for number, lane in enumerate(lanes):
        if not isinstance(lane, Const | Undef):
            whole = build.emit(ops.SET_LANE, whole.type, (whole, i32(number), lane))
    return whole


def _replace_by_lanes(scalars: list[Inst], joined: Value, build: Builder) -> None:
    for number, scalar in enumerate(scalars):
        scalar.replace_uses(scalar_from(build, Lane(joined, number), scalar.type))
    for scalar in scalars:
        scalar.erase()


def join_phis(phis: list[Inst], type_: Type) -> Value | None:
    """One phi of vectors, if some way in has the lanes together already."""
    ways = {pred: [source_of(phi.incoming(pred)) for phi in phis] for pred in phis[0].blocks}
    if not any(map(whole_vector, ways.values())):
        return None
    joined = Builder.before(phis[0]).phi(type_)
    for pred, sources in ways.items():
        build = Builder.before(pred.terminator)
        joined.add_incoming(
            pred, gather(build, [scalar_from(build, each, lane_of(type_)) for each in sources])
        )
    _replace_by_lanes(phis, joined, Builder.before(joined.block.first_non_phi))
    return joined


def join_loads(loads: list[Inst], type_: Type) -> Value | None:
    """One load of neighbouring words of the local store, if nothing is written between theirs."""
    run = _are_neighbours(loads) and _run_of(loads, lambda inst: inst.has_side_effects)
    if not run:
        return None
    build = Builder.before(run[0])
    joined = build.load(type_, build.ptradd(*split_offset(loads[0].args[0])))
    _replace_by_lanes(loads, joined, build)
    return joined


def join_stores(stores: list[Inst], whole: Value) -> None:
    """One store for those of a vector's lanes, if nothing else touches memory between them."""
    run = _are_neighbours(stores) and _run_of(stores, lambda inst: not inst.op.is_pure)
    if run:
        build = Builder.before(run[-1])
        build.store(build.ptradd(*split_offset(stores[0].args[0])), whole)
        for store in stores:
            store.erase()


def _are_neighbours(accesses: list[Inst]) -> bool:
    base, start = split_offset(accesses[0].args[0])
    return base.type is PTR and all(
        split_offset(each.args[0]) == (base, start + 4 * n) and each.access_size == 4 and not each.is_volatile
        for n, each in enumerate(accesses)
    )


def _run_of(accesses: list[Inst], is_barrier: Callable[[Inst], bool]) -> list[Inst]:
    """The accesses in the order in which they run. Empty, unless they are close with no barrier between."""
    for first in accesses:
        run, inst = [], first
        for _ in range(_LONGEST_RUN):
            if inst in accesses:
                run.append(inst)
            elif is_barrier(inst):
                break
            if len(run) == len(accesses):
                return run
            if not inst.next:
                break
            inst = inst.next
    return []
