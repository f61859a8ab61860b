"""Writes a variable's contents as assembly."""

from toolchain.ir.module import Symbol, Variable
from toolchain.ir.values import Const, Constant, ConstExpr, Undef
from toolchain.target.spelling import quote, spell, with_offset

_DIRECTIVES = {1: ".byte", 2: ".short", 4: ".long"}


def section_kind(variable: Variable) -> str:
    if variable.readonly:
        return "rodata"
    return "bss" if all(_is_zero(piece) for _, piece in variable.contents or ()) else "data"


def emit_data(variable: Variable) -> list[str]:
    lines = []
    end = 0
    for offset, piece in variable.contents or ():
        if not _is_zero(piece):
            if offset > end:
                lines.append(f"\t.zero\t{offset - end}")
            lines.append(_directive(piece))
            end = offset + (len(piece) if isinstance(piece, bytes) else piece.type.size)
    if variable.size > end:
        lines.append(f"\t.zero\t{variable.size - end}")
    return lines


def _is_zero(piece: Constant | bytes) -> bool:
    if isinstance(piece, bytes):
        return not any(piece)
    return isinstance(piece, Undef) or (isinstance(piece, Const) and piece.bits == 0)


def _directive(piece: Constant | bytes) -> str:
    match piece:
        case bytes():
            return f"\t.ascii\t{quote(piece)}"
        case Const() if piece.type.size in _DIRECTIVES:
            return f"\t{_DIRECTIVES[piece.type.size]}\t{piece.bits}"
        case Const():
            return _directive(piece.bits.to_bytes(piece.type.size, "little"))
        case Symbol():
            return f"\t.long\t{spell(piece.name)}"
        case ConstExpr(args=(Symbol() as symbol, Const() as offset)):
            return f"\t.long\t{with_offset(spell(symbol.name), offset.signed)}"
    raise AssertionError("legalization leaves no other initialiser")
