"""Keeps in a register what a loop stores to one local address, if nothing else in it writes there.

The value is loaded before the loop. If nothing else reads it either, it is stored only on the ways out.
"""

from toolchain.analysis.addresses import is_dereferenceable
from toolchain.analysis.aliases import Aliases, Location, clobber_of, location_of
from toolchain.analysis.flow import Flow
from toolchain.analysis.loop_effects import sure_blocks
from toolchain.analysis.loops import Loop
from toolchain.analysis.threads import is_observable
from toolchain.edit.promotion import promote_accesses
from toolchain.edit.rewiring import erase_unused, flow_with_preheaders
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_edge
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function, Variable
from toolchain.ir.types import PTR, Type
from toolchain.ir.values import undef
from toolchain.support.records import record

_TALLEST_NEST = 6
_MOST_EXITS = 8
_MOST_QUESTIONS = 20_000  # for each loop: the candidates times the other accesses
_REGISTERS_PER_VALUE = 5  # so many of the machine's allow a nest one more


@record
class _Plan:
    place: Location
    accesses: list[Inst]
    preheader: Block
    exits: list[tuple[Block, Block]] | None  # where to store it, or None if the loop's stores stay


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    aliases = Aliases(function)
    plans: list[_Plan] = []
    taken: set[Inst] = set()
    room: dict[Loop | None, int] = {None: function.machine.features.registers // _REGISTERS_PER_VALUE}
    for loop in reversed(flow.loops.inner_first):
        found = _plan(loop, flow, aliases, taken, room[loop.parent]) if loop.height <= _TALLEST_NEST else []
        room[loop] = room[loop.parent] - len(found)
        plans += found
        if function.module.options.debug:
            _note_stale(loop, found)
    edges = dict.fromkeys(edge for plan in plans for edge in plan.exits or ())
    landings = {edge: split_edge(function, *edge) for edge in edges}
    addresses = [access.args[0] for plan in plans for access in plan.accesses]
    promote_accesses(function, [_as_variable(plan, landings) for plan in plans])
    erase_unused(addresses)
    return bool(plans) or len(function.blocks) != block_count


def _note_stale(loop: Loop, plans: list[_Plan]) -> None:
    from toolchain.edit.marks import note_stale

    for plan in plans:
        if plan.exits is not None:
            note_stale((inst for block in loop.blocks for inst in block.marks or () if inst), plan.place.base)


def _plan(loop: Loop, flow: Flow, aliases: Aliases, taken: set[Inst], room: int) -> list[_Plan]:
    """Adds to `taken` the accesses that the plans remove."""
    groups, others = _memory_operations(loop, taken)
    candidates = [place for place, accesses in groups.items() if _is_candidate(place, accesses, loop)]
    if not candidates:
        return []
    candidates.sort(key=lambda place: -sum(4 ** flow.loops.depth(each.block) for each in groups[place]))
    clobbers = [clobber for inst in others if (clobber := clobber_of(inst))]
    clobbers += [place for place, accesses in groups.items() if any(map(_is_store, accesses))]
    sure, exits = sure_blocks(loop, flow), loop.exits
    plans: list[_Plan] = []
    for place in candidates[: _MOST_QUESTIONS // (len(groups) + len(others))]:
        if len(plans) >= room or any(
            aliases.may_change(each, place) for each in clobbers if each is not place
        ):
            continue
        accesses = groups[place]
        exists = is_dereferenceable(accesses[0].args[0], place.end - place.start, flow.function)
        certain = [access for access in accesses if access.block in sure]
        is_constant = isinstance(place.root, Variable) and place.root.readonly
        stores_can_wait = (
            ((exists and not is_constant) or any(map(_is_store, certain)))
            and len(exits) <= _MOST_EXITS
            and not any(aliases.may_overlap(each, place) for each in groups if each is not place)
            and not any(aliases.may_read(inst, place) for inst in others)
        )
        removed = [access for access in accesses if stores_can_wait or not _is_store(access)]
        if removed and (exists or certain):
            taken.update(removed)
            preheader = flow.dominators.parent[loop.header]
            plans.append(_Plan(place, accesses, preheader, exits if stores_can_wait else None))
    return plans


def _memory_operations(loop: Loop, taken: set[Inst]) -> tuple[dict[Location, list[Inst]], list[Inst]]:
    """The plain loads and stores by what they touch, and whatever else may touch memory."""
    groups: dict[Location, list[Inst]] = {}
    others = []
    for block in loop.blocks:
        for inst in block.insts:
            op = inst.op
            if op.is_pure or op.is_terminator or inst in taken:
                continue
            if (op is ops.LOAD or op is ops.STORE) and not is_observable(inst):
                groups.setdefault(location_of(inst), []).append(inst)
            else:
                others.append(inst)
    return groups, others


def _is_candidate(place: Location, accesses: list[Inst], loop: Loop) -> bool:
    if isinstance(place.base, Inst) and place.base.block in loop:
        return False
    return any(map(_is_store, accesses)) and len(set(map(_type_moved, accesses))) == 1


def _is_store(access: Inst) -> bool:
    return access.op is ops.STORE


def _type_moved(access: Inst) -> Type:
    return (access.args[1] if _is_store(access) else access).type


def _as_variable(plan: _Plan, landings: dict[tuple[Block, Block], Block]) -> list[Inst]:
    """The accesses to a variable that stands in for the place, with copies in and out of it."""
    type_, nowhere = _type_moved(plan.accesses[0]), undef(PTR)
    build = Builder.before(plan.preheader.terminator)
    address = build.ptradd(plan.place.base, plan.place.start)
    variable = [build.store(nowhere, build.load(type_, address))]
    for access in plan.accesses:
        stays = plan.exits is None and _is_store(access)
        variable.append(Builder.before(access).store(nowhere, access.args[1]) if stays else access)
    for edge in plan.exits or ():
        build = Builder.before(landings[edge].terminator)
        variable.append(value := build.load(type_, nowhere))
        build.store(build.ptradd(plan.place.base, plan.place.start), value)
    return variable
