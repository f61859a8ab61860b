"""The contents of static objects."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TypeAlias

from toolchain.frontend.sema.representation import machine_constant, machine_type
from toolchain.frontend.sema.symbols import Symbol
from toolchain.frontend.sema.typed import (
    AddressConstant,
    Constant,
    Expr,
    InitialValue,
    StartupValue,
    StringLiteral,
    VectorLiteral,
)
from toolchain.frontend.sema.types import WORD
from toolchain.ir import ops, values
from toolchain.ir.types import PTR
from toolchain.support.integers import mask

Piece: TypeAlias = tuple[int, values.Constant | bytes]
AddressOf: TypeAlias = Callable[[Symbol | StringLiteral], values.Constant]


def extent(pieces: Sequence[InitialValue]) -> int:
    return max((piece.end for piece in pieces), default=0)


def contents(pieces: Sequence[InitialValue], address_of: AddressOf) -> list[Piece]:
    pieces = [part for piece in pieces for part in _lane_by_lane(piece)]
    is_simple = all(a.end <= b.offset for a, b in pairwise(pieces))
    if is_simple and not any(piece.bit_field for piece in pieces):
        return [(piece.offset, value) for piece in pieces if (value := _nonzero(piece.value, address_of))]
    return _overlaid(pieces, address_of)


def startup_values(pieces: Sequence[InitialValue]) -> list[InitialValue]:
    """The pieces that `contents` leaves as zeros, less any that a later piece overrides."""
    if not any(isinstance(piece.value, StartupValue) for piece in pieces):
        return []
    found = []
    is_set = bytearray(extent(pieces))
    for piece in reversed(pieces):
        if isinstance(piece.value, StartupValue) and not is_set[piece.offset]:
            found.append(piece)
        if not piece.bit_field:
            is_set[piece.offset : piece.end] = b"\1" * piece.size
    return found[::-1]


def _lane_by_lane(piece: InitialValue) -> list[InitialValue]:
    if not isinstance(piece.value, VectorLiteral):
        return [piece]
    return [InitialValue(piece.offset + n * lane.type.size, lane) for n, lane in enumerate(piece.value.lanes)]


def _nonzero(value: Expr, address_of: AddressOf) -> values.Constant | bytes | None:
    if isinstance(value, StringLiteral):
        return value.data
    if isinstance(value, AddressConstant):
        return _address(value, address_of)
    return machine_constant(value) if isinstance(value, Constant) and value.value else None


def _address(constant: AddressConstant, address_of: AddressOf) -> values.Constant:
    address = address_of(constant.base)
    if constant.offset:
        address = values.const_expr(ops.PTRADD, PTR, (address, values.i32(constant.offset)))
    wanted = machine_type(constant.type)
    return address if wanted is PTR else values.const_expr(ops.BITCAST, wanted, (address,))


def _overlaid(pieces: Sequence[InitialValue], address_of: AddressOf) -> list[Piece]:
    """Byte by byte, where pieces share bytes or override each other."""
    image = bytearray(extent(pieces))
    addresses: dict[int, AddressConstant] = {}
    for piece in pieces:
        start, size, value = piece.offset, piece.size, piece.value
        if addresses and not piece.bit_field:
            _drop(addresses, range(start - WORD + 1, piece.end))
        image[start : start + size] = _bytes_of(piece, bytes(image[start : start + size]))
        if isinstance(value, AddressConstant):
            addresses[start] = value
    result: list[Piece] = []
    position = 0
    for offset in (*sorted(addresses), len(image)):
        if run := bytes(image[position:offset]).rstrip(b"\0"):
            trimmed = run.lstrip(b"\0")
            result.append((position + len(run) - len(trimmed), trimmed))
        if offset in addresses:
            result.append((offset, _address(addresses[offset], address_of)))
        position = offset + WORD
    return result


def _drop(addresses: dict[int, AddressConstant], offsets: range) -> None:
    for offset in offsets if len(offsets) < len(addresses) else addresses.copy():
        if offset in offsets:
            addresses.pop(offset, None)


def _bytes_of(piece: InitialValue, before: bytes) -> bytes:
    value, field = piece.value, piece.bit_field
    if isinstance(value, StringLiteral):
        return value.data
    bits = machine_constant(value).bits if isinstance(value, Constant) else 0
    if field and field.bit_width:
        place = mask(field.bit_width) << field.bit_offset
        others = int.from_bytes(before, "little") & ~place
        bits = others | ((bits << field.bit_offset) & place)
    return bits.to_bytes(len(before), "little")
