"""Passes on in a register what one trip loads or stores and the next would load again.

A filter does that with its window, and a search of a tree with the node that it has just pushed. It is for
the local store alone: the rule for threads keeps every load of main memory.
"""

from typing import NamedTuple

from toolchain.analysis.addresses import split_offset
from toolchain.analysis.aliases import Aliases, clobber_of, location_of
from toolchain.analysis.flow import Flow
from toolchain.analysis.induction import Linear, linear_values
from toolchain.analysis.loop_effects import sure_blocks
from toolchain.analysis.loops import Loop
from toolchain.analysis.threads import is_observable
from toolchain.edit.loops import evaluate_sum
from toolchain.edit.rewiring import erase_unused, flow_with_preheaders, reachable_flow, replace_and_tidy
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_edge
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import Type
from toolchain.ir.values import Value

_MOST_CARRIED = 12  # for one loop
_MOST_ACCESSES = 100


class _Reuse(NamedTuple):
    load: Inst
    address: Linear
    result: Inst  # the load, or the extension of a narrow one
    source: Inst  # the access that the trip before makes to the same place


def run(function: Function) -> bool:
    loops = reachable_flow(function).loops.inner_first
    popped = [_skip_pop(loop, function) for loop in loops if len(loop.latches) > 1]
    return _slide_windows(function) or any(popped)


def _skip_pop(loop: Loop, function: Function) -> bool:
    """If a latch stores what the header starts by loading, leave the load to the other ways in."""
    header = loop.header
    load = next(inst for inst in header.insts if not inst.op.is_pure)
    if load.op is not ops.LOAD or is_observable(load) or load.type.bits != 32:
        return False
    pointer, offset = split_offset(load.args[0])
    if not (isinstance(pointer, Inst) and pointer in header.phis):
        return False
    stored = {pred: _last_stored(pred, pointer.incoming(pred), offset, load.type) for pred in header.preds}
    if not any(stored[latch] for latch in loop.latches):
        return False
    addresses, values = [], []
    for pred, value in stored.items():
        way_in = split_edge(function, pred, header) if len(pred.succs) > 1 else pred
        build = Builder(way_in, way_in.terminator, load.position)
        address = build.ptradd(pointer.incoming(way_in), offset)
        addresses.append((way_in, address))
        values.append((way_in, value or build.load(load.type, address)))
    build = Builder.before(load)
    carried = build.phi(pointer.type, addresses)
    replace_and_tidy(load, build.phi(load.type, values))
    _rebase(pointer, carried, -offset)
    return True


def _rebase(old: Inst, new: Inst, offset: int) -> None:
    """Carry the load's address, so that a push and the pop's step cancel. Each use makes its own sum."""
    for user in list(old.users):
        for index in [index for index, arg in enumerate(user.args) if arg is old]:
            anchor = user.blocks[index].terminator if user.op is ops.PHI else user
            user.set_arg(index, Builder.before(anchor).ptradd(new, offset))
    erase_unused([old])


def _last_stored(block: Block, pointer: Value, offset: int, type_: Type) -> Value | None:
    """What the block's last write leaves at this offset from the pointer, if that is where it writes."""
    write = next(filter(clobber_of, reversed(block.insts)), None)
    if write is None or write.op is not ops.STORE or write.is_volatile or write.args[1].type is not type_:
        return None
    base, start = split_offset(pointer)
    return write.args[1] if split_offset(write.args[0]) == (base, start + offset) else None


def _slide_windows(function: Function) -> bool:
    if not any(_candidates(loop) for loop in reachable_flow(function).loops.inner_first):
        return False
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    aliases = Aliases(function)
    replacements = [
        (reuse.result, _carry(reuse, loop, flow))
        for loop, reuses in [(loop, _safe_reuses(loop, flow, aliases)) for loop in flow.loops.inner_first]
        for reuse in reuses[:_MOST_CARRIED]
    ]
    for old, new in replacements:
        old.replace_uses(new)
    erase_unused(old for old, _ in replacements)
    return bool(replacements) or len(function.blocks) != block_count


def _candidates(loop: Loop) -> list[_Reuse]:
    if loop.height > 1 or len(loop.latches) > 1:
        return []
    insts = (inst for block in loop.blocks for inst in block.insts)
    accesses = [inst for inst in insts if inst.op in (ops.LOAD, ops.STORE) and not is_observable(inst)]
    forms = linear_values(loop) if 1 < len(accesses) <= _MOST_ACCESSES else {}
    moving = {inst: form for inst in accesses if (form := forms.get(inst.args[0])) and form.factor}
    last_at = {(form.family, form.offset): inst for inst, form in moving.items()}
    found = []
    for load, form in moving.items():
        source = last_at.get((form.family, form.offset + (form.factor or 0) * form.counter.step))
        if source and _value_of(source).type is load.type and (result := _word_from(load)):
            found.append(_Reuse(load, form, result, source))
    return found


def _value_of(access: Inst) -> Value:
    return access if access.op is ops.LOAD else access.args[1]


def _word_from(load: Inst) -> Inst | None:
    if load.type.bits == 32:
        return load
    users = list(load.users)
    is_extended = len(users) == 1 and users[0].op in (ops.SEXT, ops.ZEXT) and users[0].type.bits == 32
    return users[0] if is_extended else None


def _safe_reuses(loop: Loop, flow: Flow, aliases: Aliases) -> list[_Reuse]:
    """Those whose first load is sure to happen, and whose place nothing writes between the two accesses."""
    candidates = _candidates(loop)
    if not candidates:
        return []
    forms, sure = linear_values(loop), sure_blocks(loop, flow)
    order = {inst: n for n, inst in enumerate(inst for block in loop.blocks for inst in block.insts)}
    writes = {inst: clobber for inst in order if not inst.op.is_pure and (clobber := clobber_of(inst))}

    def may_write(write: Inst, access: Inst) -> bool:
        form, other = forms[access.args[0]], forms.get(write.args[0]) if write.op is ops.STORE else None
        if other and other.family == form.family:
            return -write.access_size < other.offset - form.offset < access.access_size
        return aliases.may_change(writes[write], location_of(access))

    def is_safe(reuse: _Reuse) -> bool:
        load, source = reuse.load, reuse.source
        if load.block not in sure or not flow.dominators.dominates(source.block, loop.latches[0]):
            return False
        is_written_after = any(order[each] > order[source] and may_write(each, source) for each in writes)
        return not is_written_after and not any(
            order[each] < order[load] and may_write(each, load) for each in writes
        )

    return list(filter(is_safe, candidates))


def _carry(reuse: _Reuse, loop: Loop, flow: Flow) -> Inst:
    load, address, result, source = reuse
    preheader, (latch,) = flow.dominators.parent[loop.header], loop.latches
    ahead, at_end = Builder.before(preheader.terminator), Builder.before(latch.terminator)
    ahead.position = load.position
    first = ahead.load(load.type, evaluate_sum(ahead, address.at(address.counter.start)))
    incoming = [
        (preheader, ahead.cast(result.op, first, result.type)),
        (latch, at_end.cast(result.op, _value_of(source), result.type)),
    ]
    return Builder(loop.header, position=load.position).phi(result.type, incoming)
