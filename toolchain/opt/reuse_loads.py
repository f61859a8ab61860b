"""Passes on in a register what one trip loads or stores and the next would load again, as a filter's do.

It is for the local store alone: the rule for threads keeps every load of main memory.
"""

from typing import NamedTuple

from toolchain.analysis.aliases import Aliases, clobber_of, location_of
from toolchain.analysis.flow import Flow
from toolchain.analysis.induction import Linear, linear_values
from toolchain.analysis.loop_effects import sure_blocks
from toolchain.analysis.loops import Loop
from toolchain.analysis.threads import is_observable
from toolchain.edit.loops import evaluate_sum
from toolchain.edit.rewiring import erase_unused, flow_with_preheaders, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.values import Value

_MOST_CARRIED = 12  # for one loop
_MOST_ACCESSES = 100


class _Reuse(NamedTuple):
    load: Inst
    address: Linear
    result: Inst  # the load, or the extension of a narrow one
    source: Inst  # the access that the trip before makes to the same place


def run(function: Function) -> bool:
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
