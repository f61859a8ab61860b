"""Where the members of a struct or union go: the System V rules, as gcc and clang apply them."""

from toolchain.frontend.sema import folding
from toolchain.frontend.sema.typed import Assign, Expr, IntConstant, Load
from toolchain.frontend.sema.types import SIZE, WORD, Field, RecordType
from toolchain.support.integers import align_up


def lay_out(record: RecordType, least_alignment: int, pack: int | None) -> None:
    """Set the offsets, the size and the alignment. `pack` is the `#pragma pack` in force."""
    record.alignment = max(least_alignment, 1)
    start: Expr | None = None  # what the counts below are relative to, after a variable-length member
    position = end = 0  # in bits
    for field in record.fields:
        alignment = _alignment(field, pack)
        if not field.is_padding:
            record.alignment = max(record.alignment, alignment)
        if record.is_union:
            position = 0
        elif start:
            start = _aligned(start, alignment)
        if field.bit_width is None:
            position = align_up(position, 8 * alignment)
            field.alignment = alignment
        else:
            position = _bit_field_position(field, field.bit_width, position, pack)
        field.offset, field.bit_offset = divmod(position, 8)
        field.runtime_offset = None if record.is_union else start
        if field.type.runtime_size:
            start, position = _past(field, field.type.runtime_size, start, record.is_union), 0
        else:
            position += 8 * field.type.size if field.bit_width is None else field.bit_width
        end = max(end, position) if record.is_union else position
    _set_size(record, start, -(-end // 8))


def _alignment(field: Field, pack: int | None) -> int:
    is_packed = field.is_packed and not (pack and field.bit_width)  # for a bit-field, the pragma wins
    alignment = max(1 if is_packed else field.alignment, field.requested_alignment)
    return min(alignment, pack or alignment)


def _bit_field_position(field: Field, width: int, position: int, pack: int | None) -> int:
    unit = 8 * field.alignment
    if wanted := field.requested_alignment:
        position = align_up(position, 8 * (min(wanted, pack) if pack and width else wanted))
    straddles = position % unit + width > 8 * field.type.size
    if width == 0 or (straddles and not field.is_packed and pack is None):
        return align_up(position, unit)
    return position


def _set_size(record: RecordType, start: Expr | None, end: int) -> None:
    record.is_complete = True
    if start:
        fixed = IntConstant(SIZE, start.at, end)
        total = _larger(start, fixed) if record.is_union else folding.arithmetic("+", start, fixed, start.at)
        record.runtime_size = _aligned(total, record.alignment)
    else:
        record.size = align_up(end, record.alignment)
    for field in record.fields:
        if field.bit_width:
            _choose_unit(field, field.bit_width, record.size)


def _choose_unit(field: Field, width: int, record_size: int) -> None:
    """Neighbours that share an aligned unit are easy to keep in a register. Failing that, its bytes."""
    position = 8 * field.offset + field.bit_offset
    for size in (min(field.type.size, WORD), WORD, 2 * WORD):
        unit, bit_offset = divmod(position, 8 * size)
        if bit_offset + width <= 8 * size and (unit + 1) * size <= record_size:
            field.offset, field.bit_offset, field.unit_size = unit * size, bit_offset, size
            return
    field.unit_size = field.end_of_bits


def _past(field: Field, size: Expr, start: Expr | None, is_union: bool) -> Expr:
    end = folding.arithmetic("+", size, IntConstant(SIZE, field.at, field.offset), field.at)
    if start is None:
        return end
    return _larger(start, end) if is_union else folding.arithmetic("+", start, end, field.at)


def _aligned(size: Expr, alignment: int) -> Expr:
    padded = folding.arithmetic("+", size, IntConstant(SIZE, size.at, alignment - 1), size.at)
    return folding.arithmetic("&", padded, folding.integer(-alignment, size.at, SIZE), size.at)


def _larger(a: Expr, b: Expr) -> Expr:
    """`a` stands in the result once, lest a union's size double in length with each member."""
    at, first = a.at, Load(folding.temporary(SIZE, a.at))
    larger = folding.conditional(folding.arithmetic(">", first, b, at), first, b, at)
    return folding.after([Assign(at, first.place, a)], larger)
