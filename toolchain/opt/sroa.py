"""Scalar replacement of aggregates: turns the fields of structs, unions and arrays into SSA values.

A slot qualifies when every access is at a constant offset and its address goes nowhere else. Its copies and
fills become loads and stores. Accesses that overlap then form one piece, and each piece is promoted.
"""

from bisect import bisect_left
from collections import deque
from functools import cached_property
from typing import NamedTuple

from toolchain.analysis.addresses import split_offset, uses_through
from toolchain.edit.promotion import promote_accesses
from toolchain.edit.reshaping import extract_part, fills_its_bytes, insert_part
from toolchain.edit.rewiring import erase_unused, reachable_flow
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import GPTR, IntType, Type, VectorType, integer, lane_of
from toolchain.ir.values import Const, Undef, Value, const, undef, vector_const

_LONGEST_COPY = 320  # bytes
_WIDEST_PIECE = 64


class _Access(NamedTuple):
    start: int
    end: int
    type: Type | None  # None for a copy or a fill
    inst: Inst


class _Piece:
    def __init__(self, first: _Access) -> None:
        self.start, self.end = first.start, first.end
        self.accesses = [first]

    @cached_property
    def type(self) -> Type:
        """That of a whole access: a vector, whose lanes are cheap to reach, and an integer last of all.

        Copies move integers whatever the field is, and casts around a phi would hide it from other passes.
        """
        whole = [each.type for each in self.accesses if each.type and each.type.size == self.end - self.start]
        if not whole:
            return integer(8 * (self.end - self.start))
        return min(whole, key=lambda type_: isinstance(type_, IntType) - isinstance(type_, VectorType))


def run(function: Function) -> bool:
    slots = [inst for inst in function.entry.insts if inst.op is ops.ALLOCA]
    if not slots:
        return False
    reachable_flow(function)
    found = {slot: accesses for slot in slots if (accesses := _accesses(slot)) is not None}
    stale = _expand_block_writes(found)
    variables: list[list[Inst]] = []
    homes: list[tuple[Inst, int]] = []
    addresses: list[Value] = []
    for slot, accesses in found.items():
        pieces = _pieces((_accesses(slot) or []) if slot in stale else accesses)
        if all(map(_is_promotable, pieces)):
            addresses += [slot, *(each.inst.args[0] for piece in pieces for each in piece.accesses)]
            variables += [_whole_accesses(piece) for piece in pieces]
            homes += [(slot, piece.start) for piece in pieces]
    promote_accesses(function, variables, homes)
    erase_unused(addresses)
    return bool(stale or addresses)


def _accesses(slot: Inst) -> list[_Access] | None:
    """Every access to the slot, or None if it cannot be split."""
    accesses = []
    for user, pointer, start in uses_through(slot):
        type_ = None
        if user.op is ops.LOAD or (user.op is ops.STORE and user.args[1] is not pointer):
            type_ = user.type if user.op is ops.LOAD else user.args[1].type
        size = type_.size if type_ else _expandable_size(user) if user.op in ops.BLOCK_WRITES else None
        if start is None or size is None or user.is_volatile or not 0 <= start <= slot.allocation.size - size:
            return None
        accesses.append(_Access(start, start + size, type_, user))
    return accesses


def _expandable_size(inst: Inst) -> int | None:
    to, source, size = inst.args
    if not isinstance(size, Const) or size.bits > _LONGEST_COPY:
        return None
    if inst.op is ops.MEMSET:
        return size.bits if isinstance(source, Const | Undef) else None
    return None if GPTR in (to.type, source.type) and size.bits % 4 else size.bits


def _pieces(accesses: list[_Access]) -> list[_Piece]:
    """The runs of overlapping loads and stores, in order."""
    pieces: list[_Piece] = []
    for access in sorted((each for each in accesses if each.type), key=lambda each: each.start):
        if pieces and access.start < pieces[-1].end:
            pieces[-1].accesses.append(access)
            pieces[-1].end = max(pieces[-1].end, access.end)
        else:
            pieces.append(_Piece(access))
    return pieces


def _expand_block_writes(found: dict[Inst, list[_Access]]) -> set[Value]:
    """Returns the slots whose accesses changed.

    A copy is cut along the fields of its slot, which shows them to the slot on its other side. So slots with
    known fields go first, and the knowledge spreads from them.
    """
    waiting = {slot: None for slot, accesses in found.items() if not all(each.type for each in accesses)}
    stale: set[Value] = set(waiting)
    for first in sorted(waiting, key=lambda slot: not any(each.type for each in found[slot])):
        queue: deque[Value] = deque([first])
        while queue:
            slot = queue.popleft()
            if not isinstance(slot, Inst) or slot not in waiting:
                continue
            del waiting[slot]
            accesses = _accesses(slot) or []
            pieces = _pieces(accesses)
            for access in accesses:
                if access.type is None and access.inst.is_placed:
                    queue += (split_offset(pointer)[0] for pointer in access.inst.args[:2])
                    _expand(access.inst, _chunks(access, pieces))
    return stale


def _chunks(access: _Access, pieces: list[_Piece]) -> list[tuple[int, Type]]:
    """The offsets and types by which to move a block: the fields, and words between them."""
    start, end, _, inst = access
    words_only = GPTR in (inst.args[0].type, inst.args[1].type)
    chunks: list[tuple[int, Type]] = []
    done = start

    def fill_to(limit: int) -> None:
        nonlocal done
        while done < limit:
            fitting = (size for size in (4, 2, 1) if done % size == 0 and done + size <= limit)
            size = 4 if words_only else next(fitting)
            chunks.append((done - start, integer(8 * size)))
            done += size

    first = bisect_left(pieces, start, key=lambda piece: piece.start)
    for piece in pieces[first : first + end - start]:
        if piece.end > end:
            break
        type_ = piece.type if piece.end - piece.start <= _WIDEST_PIECE else None
        if type_ and fills_its_bytes(type_) and not (words_only and (piece.start - start | type_.size) % 4):
            fill_to(piece.start)
            chunks.append((done - start, type_))
            done = piece.end
    fill_to(end)
    return chunks


def _expand(inst: Inst, chunks: list[tuple[int, Type]]) -> None:
    build = Builder.before(inst)
    to, source, _ = inst.args

    def at(pointer: Value, offset: int) -> Value:
        return build.ptradd(pointer, offset // 4 if pointer.type is GPTR else offset)

    values: list[Value]
    if inst.op is not ops.MEMSET:
        values = [build.load(type_, at(source, offset)) for offset, type_ in chunks]
    elif isinstance(source, Const):
        values = [_filled(type_, source.bits & 0xFF) for _, type_ in chunks]
    else:
        values = [undef(type_) for _, type_ in chunks]
    for (offset, _), value in zip(chunks, values, strict=True):
        build.store(at(to, offset), value)
    inst.erase()
    erase_unused((to, source))


def _filled(type_: Type, byte: int) -> Value:
    lane = lane_of(type_)
    value = const(lane, int.from_bytes(bytes([byte]) * lane.size))
    return vector_const((value,) * type_.count) if isinstance(type_, VectorType) else value


def _is_promotable(piece: _Piece) -> bool:
    first = piece.accesses[0]
    if all(each.type is first.type and each.start == first.start for each in piece.accesses):
        return True
    fits = piece.end - piece.start <= _WIDEST_PIECE
    return fits and all(each.type and fills_its_bytes(each.type) for each in piece.accesses)


def _whole_accesses(piece: _Piece) -> list[Inst]:
    """Rewrite the piece's accesses so that each moves all of it, as one type."""
    type_ = piece.type
    whole = []
    for start, _, own_type, inst in piece.accesses:
        if own_type is type_:
            whole.append(inst)
            continue
        build, nowhere = Builder.before(inst), undef(inst.args[0].type)
        if inst.op is ops.LOAD:
            whole.append(old := build.load(type_, nowhere))
            inst.replace_with(extract_part(build, old, start - piece.start, inst.type))
            continue
        value = inst.args[1]
        if value.type.size == type_.size:
            value = build.cast(ops.BITCAST, value, type_)
        else:
            whole.append(old := build.load(type_, nowhere))
            value = insert_part(build, old, start - piece.start, value)
        whole.append(build.store(nowhere, value))
        inst.erase()
    return whole
