"""`resolve-initialisers`: reduce what variables start as to bytes, numbers, and symbols plus offsets."""

from collections.abc import Iterator
from typing import NamedTuple

from toolchain.ir import ops
from toolchain.ir.fold import fold
from toolchain.ir.module import Module, Symbol, Variable
from toolchain.ir.types import PTR, VectorType, integer
from toolchain.ir.values import Const, Constant, ConstExpr, Undef, VectorConst, const, const_expr, i32
from toolchain.support.diagnostics import ToolError

_KEEPS_LOW_WORD = (ops.PTRTOINT, ops.INTTOPTR, ops.BITCAST, ops.TRUNC, ops.ZEXT, ops.SEXT)
_SIGNS = {ops.ADD: 1, ops.PTRADD: 1, ops.SUB: -1}


class _Sum(NamedTuple):
    """A number plus multiples of addresses. With any address in it, only its low word is meaningful."""

    number: int
    addresses: dict[Symbol, int]


def run(module: Module) -> bool:
    changed = False
    for variable in module.variables:
        contents = variable.contents or []
        if not all(_is_plain(piece) for _, piece in contents):
            variable.contents = [each for at, piece in contents for each in _resolve(variable, at, piece)]
            changed |= variable.contents != contents
    return changed


def _is_plain(piece: Constant | bytes) -> bool:
    return piece.type.bits % 8 == 0 if isinstance(piece, Const) else isinstance(piece, (bytes, Symbol))


def _resolve(
    variable: Variable, offset: int, piece: Constant | bytes
) -> Iterator[tuple[int, Constant | bytes]]:
    if isinstance(piece, bytes) or _is_plain(piece):
        yield offset, piece
    elif isinstance(piece, VectorConst) and piece.lanes[0].type.bits % 8 == 0:
        for index, lane in enumerate(piece.lanes):
            yield from _resolve(variable, offset + index * lane.type.size, lane)
    elif not isinstance(piece, Undef):
        value = _evaluate(piece)
        if value and not value.addresses:
            yield offset, const(integer(8 * piece.type.size), value.number)
        elif value and piece.type.bits == 32 and list(value.addresses.values()) == [1]:
            (symbol,) = value.addresses
            yield offset, const_expr(ops.PTRADD, PTR, (symbol, i32(value.number))) if value.number else symbol
        else:
            raise ToolError(
                f"the initialiser of '{variable.name}' cannot be computed by the linker: "
                f"byte {offset} is neither a number nor a 32-bit address plus a constant",
                variable.position,
            )


def _evaluate(root: Constant) -> _Sum | None:
    values: dict[Constant, _Sum] = {}
    pending = [root]
    while pending:
        part = pending[-1]
        operands = part.args if isinstance(part, ConstExpr) else getattr(part, "lanes", ())
        if missing := [operand for operand in operands if operand not in values]:
            pending += missing
        elif value := _combine(part, [values[operand] for operand in operands]):
            values[pending.pop()] = value
        else:
            return None
    return values[root]


def _combine(part: Constant, operands: list[_Sum]) -> _Sum | None:
    if isinstance(part, Symbol):
        return _Sum(0, {part: 1})
    if any(operand.addresses for operand in operands):
        return _with_addresses(part, operands) if isinstance(part, ConstExpr) else None
    if isinstance(part, VectorConst):
        width = part.lanes[0].type.bits
        return _Sum(sum(lane.number << index * width for index, lane in enumerate(operands)), {})
    if not isinstance(part, ConstExpr):
        return _Sum(part.bits if isinstance(part, Const) else 0, {})
    if part.op is ops.BITCAST:
        return operands[0]
    if part.op is ops.SELECT and not isinstance(part.args[0].type, VectorType):
        return operands[1 if operands[0].number else 2]
    numbers = [const(arg.type, operand.number) for arg, operand in zip(part.args, operands, strict=True)]
    folded = fold(part.op, part.type, numbers)
    return None if folded is None else _Sum(folded.bits, {})


def _with_addresses(part: ConstExpr, operands: list[_Sum]) -> _Sum | None:
    first, last = operands[0], operands[-1]
    if part.type.bits < 32 or isinstance(part.type, VectorType):
        return None
    if part.op in _KEEPS_LOW_WORD:
        return first
    if part.op is ops.SELECT and not first.addresses:
        return operands[1 if first.number else 2]
    if part.op not in _SIGNS:
        return None
    sign = _SIGNS[part.op]
    addresses = dict(first.addresses)
    for symbol, count in last.addresses.items():
        addresses[symbol] = addresses.get(symbol, 0) + sign * count
    number = const(part.type, first.number + sign * last.number).bits
    return _Sum(number, {symbol: count for symbol, count in addresses.items() if count})
