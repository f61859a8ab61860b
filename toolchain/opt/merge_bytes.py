"""Loads or stores as one word the neighbouring bytes that code takes one by one.

The local store needs no alignment and is little-endian, so `p[0] | p[1] << 8` is a load, and likewise stores.
"""

from toolchain.analysis.aliases import Aliases, Location, clobber_of, locate, location_of
from toolchain.analysis.threads import is_observable
from toolchain.edit.rewiring import erase_with_operands, replace_and_tidy
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function
from toolchain.ir.types import I8, I16, I32, IntType, integer
from toolchain.ir.values import Const, Value, const

_DEPTH = 10
_FURTHEST = 64  # instructions between accesses that are merged
_MOST_PENDING = 16


_Bytes = list[tuple[Value, int] | int]  # each is a constant, or one of a value's, counted from the lowest


def run(function: Function) -> bool:
    aliases = Aliases(function)
    changed = False
    for block in function.blocks:
        if sum(map(_is_narrow_access, block.insts)) > 1:
            changed |= _merge_loads(block, aliases)
            changed |= _merge_stores(block, aliases)
    return changed


def _is_narrow_access(inst: Inst) -> bool:
    if inst.op is ops.LOAD or inst.op is ops.STORE:
        moved = inst if inst.op is ops.LOAD else inst.args[1]
        return moved.type in (I8, I16) and not is_observable(inst)
    return False


def _merge_loads(block: Block, aliases: Aliases) -> bool:
    changed = False
    for inst in reversed(block.insts):
        if inst.op in (ops.OR, ops.ADD) and inst.type in (I16, I32) and inst.is_placed:
            parts = _bytes_of(inst)
            parts = parts[:2] if parts[2:] == [0, 0] else parts
            if whole := _as_one_load(parts, aliases):
                replace_and_tidy(inst, Builder.before(inst).resize(whole, inst.type))
                changed = True
    return changed


def _merge_stores(block: Block, aliases: Aliases) -> bool:
    """`pending` has the stores that could still wait until the instruction at hand."""
    pending: dict[Location, Inst] = {}
    changed = False
    for inst in block.insts:
        if inst.op.is_pure or not inst.is_placed:
            continue
        clobber = clobber_of(inst)
        for place in list(pending):
            if aliases.may_read(inst, place) or (clobber and aliases.may_change(clobber, place)):
                del pending[place]
        if inst.op is ops.STORE and _is_narrow_access(inst):
            pending[location_of(inst)] = inst
            changed |= _merge_last(pending, aliases)
            if len(pending) > _MOST_PENDING:
                del pending[next(iter(pending))]
    return changed


def _merge_last(pending: dict[Location, Inst], aliases: Aliases) -> bool:
    """Replace the last store and its neighbours, if they fill a word or half of one."""
    last, anchor = next(reversed(pending.items()))
    starts = {place.start: place for place in pending if place.base is last.base}
    for size in (4, 2):
        for start in range(last.end - size, last.start + 1):
            places = _filling(starts, start, size)
            parts = [part for place in places for part in _bytes_of(pending[place].args[1])]
            build = Builder.before(anchor)
            if len(places) > 1 and last in places and (whole := _joined(parts, build, aliases)):
                merged = build.store(build.ptradd(last.base, start), whole)
                for place in places:
                    if anchor.block.marks:
                        from toolchain.edit.marks import note_late_store

                        note_late_store(pending[place], anchor)
                    erase_with_operands(pending.pop(place))
                if size == 2:
                    pending[location_of(merged)] = merged
                return True
    return False


def _filling(starts: dict[int, Location], start: int, size: int) -> list[Location]:
    places, end = [], start
    while end < start + size and end in starts:
        places.append(starts[end])
        end = starts[end].end
    return places if end == start + size else []


def _joined(parts: _Bytes, build: Builder, aliases: Aliases) -> Value | None:
    """The value that has these bytes, if it costs less than storing them apart."""
    type_, first = integer(8 * len(parts)), parts[0]
    if isinstance(first, int):
        numbers = [part for part in parts if isinstance(part, int)]
        return const(type_, int.from_bytes(numbers, "little")) if numbers == parts else None
    whole, start = first
    if parts != [(whole, start + n) for n in range(len(parts))]:
        return _as_one_load(parts, aliases)
    return build.resize(
        build.binary(ops.LSHR, whole, const(whole.type, 8 * start)) if start else whole, type_
    )


def _as_one_load(parts: _Bytes, aliases: Aliases) -> Value | None:
    """A new load, beside the last of those that gave these bytes."""
    loads: dict[Inst, None] = {}
    origins = set()
    for index, part in enumerate(parts):
        load, number = (None, 0) if isinstance(part, int) else part
        if not isinstance(load, Inst) or not _is_narrow_access(load):
            return None
        loads[load] = None
        place = location_of(load)
        origins.add((place.base, place.start + number - index))
    if len(origins) > 1 or len(loads) == 1:
        return None
    [(base, start)] = origins
    place = locate(base, len(parts))._replace(start=start, end=start + len(parts), arrays=())
    last = next((load for load in loads if _follows_unchanged(load, set(loads), place, aliases)), None)
    if last is None:
        return None
    build = Builder.before(last)
    return build.load(integer(8 * len(parts)), build.ptradd(base, start))


def _follows_unchanged(last: Inst, loads: set[Inst], place: Location, aliases: Aliases) -> bool:
    """Whether the other loads come shortly before this one, with no write to the place since."""
    inst: Inst | None = last
    for _ in range(_FURTHEST):
        if inst is None or ((clobber := clobber_of(inst)) and aliases.may_change(clobber, place)):
            break
        loads.discard(inst)
        if not loads:
            return True
        inst = inst.prev
    return False


def _bytes_of(value: Value, depth: int = _DEPTH) -> _Bytes:
    """Where each byte comes from, as far back as bytes are only moved. The type is of whole bytes."""
    size = value.type.size
    if isinstance(value, Const):
        return list(value.bits.to_bytes(size, "little"))
    moved = _moved_bytes(value, depth - 1) if depth and isinstance(value, Inst) else None
    return moved or [(value, number) for number in range(size)]


def _moved_bytes(inst: Inst, depth: int) -> _Bytes | None:
    op, size = inst.op, inst.type.size
    if not inst.args or not isinstance(inst.args[0].type, IntType) or inst.args[0].type.bits % 8:
        return None
    value, last = inst.args[0], inst.args[-1]
    zeros: _Bytes = [0] * size
    if op is ops.ZEXT or op is ops.TRUNC:
        return (_bytes_of(value, depth) + zeros)[:size]
    if op is ops.OR or op is ops.ADD:
        left = _bytes_of(value, depth)
        pairs = list(zip(left, _bytes_of(last, depth), strict=True)) if 0 in left else []
        return [a or b for a, b in pairs] if all(0 in pair for pair in pairs) else None
    if not isinstance(last, Const):
        return None
    if op is ops.AND and set(masks := last.bits.to_bytes(size, "little")) <= {0, 0xFF}:
        return [part if mask else 0 for part, mask in zip(_bytes_of(value, depth), masks, strict=True)]
    count = last.bits // 8
    if op not in ops.SHIFTS or last.bits % 8 or count >= size:
        return None
    if op is ops.SHL:
        return (zeros[:count] + _bytes_of(value, depth))[:size]
    top = zeros if op is ops.LSHR else _bytes_of(inst, 0)
    return _bytes_of(value, depth)[count:] + top[size - count :]
