"""Turns a long table of plain numbers, such as a texture or a mesh, straight into its bytes.

Only what can earn no diagnostic is plain. Any other table is left to `initializers.py`, number by number.
"""

import re
import struct
from collections.abc import Callable, Sequence
from functools import cache, partial

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema.types import BOOL, ArrayType, FloatType, IntegerType, RecordType, Type

_INTEGER = re.compile(r"(?:0[xX][0-9a-fA-F]{1,8}|[1-9][0-9]{0,9}|0)[uU]?|-[1-9][0-9]{0,9}")
_FLOAT = re.compile(r"(-?(?:[0-9]{1,20}\.[0-9]{0,20}|\.[0-9]{1,20})(?:[eE][-+]?0*1?[0-9])?)([fF]?)")
_SMALL_INTEGER = re.compile(r"-?[1-9][0-9]{0,6}|0")
_MIDPOINT = 1 << 28  # of the 29 bits that a double has beyond a float's
_SAFE_MAGNITUDES = (1e-37, 1e38)

Item = syntax.Initializer | syntax.Designated
_Packer = Callable[[Item], bytes]


class _NotPlain(Exception):
    pass


def packed(element: Type, items: Sequence[Item]) -> bytes | None:
    """The bytes of an array's elements, each of which must be given in full."""
    try:
        return b"".join(map(_packer(element), items))
    except _NotPlain:
        return None


def _packer(ctype: Type) -> _Packer:
    if isinstance(ctype, IntegerType) and ctype is not BOOL and ctype.width <= 32:
        return partial(_pack_number, cache(partial(_integer, ctype.size)))
    if isinstance(ctype, FloatType):
        return partial(_pack_number, partial(_float, "<f" if ctype.width == 32 else "<d"))
    if isinstance(ctype, ArrayType) and ctype.length:
        return partial(_pack_array, _packer(ctype.element), ctype.length)
    if isinstance(ctype, RecordType) and not ctype.is_union:
        return _record_packer(ctype)
    raise _NotPlain


def _record_packer(record: RecordType) -> _Packer:
    if not record.fields or any(field.bit_width is not None for field in record.fields):
        raise _NotPlain
    fields = record.fields
    ends = [*(field.offset for field in fields[1:]), record.size]
    parts = [(_packer(field.type), end - field.offset) for field, end in zip(fields, ends, strict=True)]

    def pack(item: Item) -> bytes:
        pairs = zip(parts, _braced(item, len(parts)), strict=True)
        return b"".join([pack_field(given).ljust(room, b"\0") for (pack_field, room), given in pairs])

    return pack


def _pack_array(pack_element: _Packer, length: int, item: Item) -> bytes:
    return b"".join(map(pack_element, _braced(item, length)))


def _braced(item: Item, count: int) -> Sequence[Item]:
    if not isinstance(item, syntax.InitializerList) or len(item.items) != count:
        raise _NotPlain
    return item.items


def _pack_number(convert: Callable[[str], bytes], item: Item) -> bytes:
    if type(item) is syntax.Number:
        return convert(item.token.text)
    if type(item) is syntax.Unary and item.token.kind == "-" and type(item.operand) is syntax.Number:
        return convert("-" + item.operand.token.text)
    raise _NotPlain


def _integer(size: int, text: str) -> bytes:
    if not _INTEGER.fullmatch(text):
        raise _NotPlain
    value, count = int(text.rstrip("uU"), 0), 1 << 8 * size
    if not -count // 2 <= value < count:
        raise _NotPlain
    return (value % count).to_bytes(size, "little")


def _float(layout: str, text: str) -> bytes:
    if _SMALL_INTEGER.fullmatch(text):
        return struct.pack(layout, int(text))
    match = _FLOAT.fullmatch(text)
    if not match:
        raise _NotPlain
    value = float(match[1])
    if value and not _SAFE_MAGNITUDES[0] < abs(value) < _SAFE_MAGNITUDES[1]:
        raise _NotPlain
    if match[2]:
        # Only from a double halfway between two floats can rounding twice give another float than once.
        if struct.unpack("<Q", struct.pack("<d", value))[0] % (2 * _MIDPOINT) == _MIDPOINT:
            raise _NotPlain
        (value,) = struct.unpack("<f", struct.pack("<f", value))
    return struct.pack(layout, value)
