"""Keeps a word of the local store that a loop writes in a register, and stores it once the loop is over.

No other thread can see the local store, so it does no harm to store back a value that never changed.
"""

from toolchain.analysis.addresses import is_dereferenceable, is_read_only
from toolchain.analysis.aliases import Aliases, Location, location_of
from toolchain.analysis.counters import is_invariant
from toolchain.analysis.loops import Loop
from toolchain.analysis.patterns import call_effect
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_edge
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import PTR
from toolchain.ir.values import undef
from toolchain.opt.editing import flow_with_preheaders
from toolchain.opt.promote import promote_accesses

_TALLEST_NEST = 6
_MOST_PLACES = 64
_MOST_EXITS = 8
_REGISTERS_FOR_EACH = 8


def run(function: Function) -> bool:
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    aliases = Aliases(function)
    taken: set[Inst] = set()
    plans = []
    for loop in reversed(flow.loops.inner_first):
        if loop.height <= _TALLEST_NEST and (groups := _promotable(loop, function, aliases)):
            groups = [accesses for accesses in groups if accesses[0] not in taken]
            groups = groups[: function.module.options.features.registers // _REGISTERS_FOR_EACH]
            if groups and len(exits := loop.exits) <= _MOST_EXITS:
                plans.append((flow.dominators.parent[loop.header], exits, groups))
                taken.update(access for accesses in groups for access in accesses)
    landings: dict[tuple[Block, Block], Block] = {}
    for _, exits, _ in plans:
        landings |= {edge: split_edge(function, *edge) for edge in exits if edge not in landings}
    variables = [
        _bracket(accesses, preheader, [landings[edge] for edge in exits])
        for preheader, exits, groups in plans
        for accesses in groups
    ]
    promote_accesses(function, variables)
    return bool(variables) or len(function.blocks) != block_count


def _promotable(loop: Loop, function: Function, aliases: Aliases) -> list[list[Inst]]:
    """The accesses to each place that the loop writes, and reaches in no other way."""
    places: dict[Location, list[Inst]] = {}
    has_calls = False
    for inst in (inst for block in loop.blocks for inst in block.insts if not inst.op.is_pure):
        op = inst.op
        if op in ops.MEMORY_ACCESSES:
            for operand in range(2 if op in (ops.MEMCPY, ops.MEMMOVE) else 1):
                if inst.args[operand].type is PTR:
                    places.setdefault(location_of(inst, operand), []).append(inst)
        elif op is ops.INTRINSIC:
            has_calls |= inst.attr.effect == "reads-local"
        elif op.effect == "opaque":
            has_calls |= op is not ops.CALL or call_effect(inst) != "traps"
    if len(places) > _MOST_PLACES:
        return []
    return [
        accesses
        for place, accesses in places.items()
        if is_invariant(place.base, loop)
        and _is_scalar_variable(accesses, loop, function, has_calls)
        and (not has_calls or aliases.is_private_slot(place.root))
        and not any(other is not place and aliases.may_overlap(other, place) for other in places)
    ]


def _is_scalar_variable(accesses: list[Inst], loop: Loop, function: Function, has_calls: bool) -> bool:
    stores = [access for access in accesses if access.op is ops.STORE]
    if not stores or any(each.attr or each.op not in (ops.LOAD, ops.STORE) for each in accesses):
        return False
    address, value = stores[0].args
    if any((each if each.op is ops.LOAD else each.args[1]).type is not value.type for each in accesses):
        return False
    if not is_invariant(address, loop) or is_read_only(address):
        return False
    is_sure = not has_calls and any(store.block is loop.header for store in stores)
    return is_sure or is_dereferenceable(address, value.type.size, function)


def _bracket(accesses: list[Inst], preheader: Block, landings: list[Block]) -> list[Inst]:
    """Copy the place into a variable before the loop and back after it. Returns the variable's accesses."""
    address, value = next(access for access in accesses if access.op is ops.STORE).args
    build = Builder.before(preheader.terminator)
    added = [build.store(undef(PTR), build.load(value.type, address))]
    for landing in landings:
        build = Builder.before(landing.terminator)
        added.append(build.load(value.type, undef(PTR)))
        build.store(address, added[-1])
    return accesses + added
