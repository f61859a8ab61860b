"""Replaces a load by the value that was last stored to its address or loaded from it.

One walk in reverse postorder carries a small table of known contents. Where paths with different values
join, the load becomes a phi. Nothing is ever known of main memory, which other threads may write.
"""

from __future__ import annotations

from toolchain.analysis.aliases import Aliases, Clobber, Location, clobber_of, location_of
from toolchain.analysis.loop_effects import LoopEffects
from toolchain.analysis.threads import is_observable
from toolchain.edit.reshaping import fills_its_bytes
from toolchain.edit.rewiring import erase_with_operands, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import Type, integer
from toolchain.ir.values import Value, i32
from toolchain.support.integers import mask
from toolchain.support.records import record

_TABLE_SIZE = 48  # also bounds the registers that kept values can take
_DEEPEST_JOIN = 6
_WIDEST_JOIN = 16


@record
class _Join:
    """A phi that is made only if a load asks for it."""

    block: Block
    inputs: list[tuple[Block, _Content]]
    depth: int
    phi: Inst | None = None


_Content = Inst | _Join  # the load or store that last touched the place
_Table = dict[Location, _Content]


def run(function: Function) -> bool:
    flow = reachable_flow(function)
    aliases = Aliases(function)
    effects = LoopEffects()
    tables: dict[Block, _Table] = {}
    redundant: list[Inst] = []
    for block in flow.dominators.order:
        entries = [pred for pred in block.preds if pred in tables]
        table = _on_entry(block, entries, tables)
        if table and len(entries) < len(block.preds):
            loop = flow.loops.innermost.get(block)
            is_natural = (
                loop and loop.header is block and len(entries) + len(loop.latches) == len(block.preds)
            )
            table = _despite(table, effects.clobbers(loop) if loop and is_natural else None, aliases)
        tables[block] = _walk(block, table, aliases, redundant)
    for inst in redundant:
        erase_with_operands(inst)
    return bool(redundant)


def _on_entry(block: Block, preds: list[Block], tables: dict[Block, _Table]) -> _Table:
    if len(preds) == 1:
        return tables[preds[0]].copy()
    table: _Table = {}
    if not preds or len(preds) > _WIDEST_JOIN:
        return table
    first, *others = (tables[pred] for pred in preds)
    for place, content in first.items():
        for other in others:
            if other.get(place) is not content:
                break
        else:
            table[place] = content
            continue
        if len(preds) == len(block.preds) and all(place in other for other in others):
            inputs = [(pred, tables[pred][place]) for pred in preds]
            depth = 1 + max(each.depth if isinstance(each, _Join) else 0 for _, each in inputs)
            if depth <= _DEEPEST_JOIN:
                table[place] = _Join(block, inputs, depth)
    return table


def _despite(table: _Table, clobbers: list[Clobber] | None, aliases: Aliases) -> _Table:
    """What stays true however often a loop runs."""
    if clobbers is None:
        return {}
    for clobber in clobbers:
        _forget(table, clobber, aliases)
    return table


def _forget(table: _Table, clobber: Clobber, aliases: Aliases) -> None:
    stale = [place for place in table if aliases.may_change(clobber, place)]
    for place in stale:
        del table[place]


def _walk(block: Block, table: _Table, aliases: Aliases, redundant: list[Inst]) -> _Table:
    for inst in block.insts:
        op = inst.op
        if op.is_pure or op.is_terminator:
            continue
        if (op in ops.LOADS or op in ops.STORES) and not is_observable(inst) and _is_plain(inst):
            place = location_of(inst)
            known = table.pop(place, None)
            if known is not None and _is_redundant(inst, known):
                redundant.append(inst)
                table[place] = known
                continue
            if op in ops.STORES:
                _forget(table, place, aliases)
            table[place] = inst
            if len(table) > _TABLE_SIZE:
                del table[next(iter(table))]
        elif table and (clobber := clobber_of(inst)):
            _forget(table, clobber, aliases)
    return table


def _is_plain(access: Inst) -> bool:
    type_ = (access if access.op in ops.LOADS else access.args[1]).type
    return type_.bits == 32 or fills_its_bytes(type_)


def _is_redundant(access: Inst, known: _Content) -> bool:
    """A load that is gives up its uses here."""
    if access.op in ops.STORES:
        return isinstance(known, Inst) and _held_by(known) is access.args[1]
    access.replace_uses(_value(known, access.type, Builder.before(access), access.access_size))
    return True


def _held_by(access: Inst) -> Value:
    return access if access.op in ops.LOADS else access.args[1]


def _value(content: _Content, type_: Type, build: Builder, size: int) -> Value:
    """The place's `size` bytes as a value of this type, which for `load8` and `load16` is wider."""
    if isinstance(content, _Join):
        if content.phi is None:
            inputs = [
                (pred, _value(each, type_, Builder.before(pred.terminator), size))
                for pred, each in content.inputs
            ]
            content.phi = Builder(content.block).phi(type_, inputs)
        value: Value = content.phi
    else:
        value = _held_by(content)
        if content.op in (ops.STORE8, ops.STORE16):
            value = build.binary(ops.AND, value, i32(mask(8 * size)))
    return _converted(build, value, type_)


def _converted(build: Builder, value: Value, type_: Type) -> Value:
    if value.type.bits == type_.bits:
        return build.cast(ops.BITCAST, value, type_)
    narrow = integer(min(value.type.bits, type_.bits))
    if value.type.bits < type_.bits:
        return build.resize(build.cast(ops.BITCAST, value, narrow), type_)
    return build.cast(ops.BITCAST, build.resize(value, narrow), type_)
