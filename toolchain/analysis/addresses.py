"""Taking addresses apart, and reading memory that never changes."""

from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter

from toolchain.ir import ops
from toolchain.ir.code import Argument, Inst, Local
from toolchain.ir.module import Alias, Function, Symbol, Variable
from toolchain.ir.types import Type, VectorType
from toolchain.ir.values import (
    Const,
    Constant,
    ConstExpr,
    Value,
    VectorConst,
    const,
    const_expr,
    i32,
    vector_const,
)
from toolchain.support.integers import signed

_LONGEST_CHAIN = 12
_MOST_DERIVATIONS = 32
CHOICES = (ops.PHI, ops.SELECT)
Span = tuple[Value, int, int]  # the bytes from one offset up to another, past a pointer


def split_offset(address: Value) -> tuple[Value, int]:
    """A base and a constant offset from it. A numeric address has the base zero."""
    offset = 0
    for _ in range(_LONGEST_CHAIN):
        if isinstance(address, (Inst, ConstExpr)):
            if address.op is not ops.PTRADD or not isinstance(step := address.args[1], Const):
                break
            offset += step.bits
            address = address.args[0]
        elif isinstance(address, Alias) and address.is_final and address.target.is_final:
            address = address.target
        else:
            if isinstance(address, Const):
                offset += address.bits
                address = const(address.type, 0)
            break
    return address, offset and signed(offset)


def offset_symbol(address: Value, offset: Value) -> Constant | None:
    """The constant that a `ptradd` of a symbol's address and a number is."""
    if isinstance(address, (Symbol, ConstExpr)) and isinstance(offset, Const):
        base, start = split_offset(address)
        if isinstance(base, Symbol):
            total = i32(start + offset.bits)
            return const_expr(ops.PTRADD, base.type, (base, total)) if total.bits else base
    return None


def root_of(address: Value) -> Value | None:
    """The pointer that an address was derived from by `ptradd`, or None if that is too far to look."""
    for _ in range(_LONGEST_CHAIN):
        if isinstance(address, (Inst, ConstExpr)) and address.op is ops.PTRADD:
            address = address.args[0]
        elif isinstance(address, Alias) and address.is_final and address.target.is_final:
            address = address.target
        else:
            return address
    return None


def sources_of(address: Value) -> list[Value] | None:
    """As `root_of`, but also through phis and selects, so that there may be several."""
    pointers, sources = [address], []
    for pointer in pointers:
        root = root_of(pointer)
        if root is None or len(pointers) > _MOST_DERIVATIONS:
            return None
        if isinstance(root, Inst) and root.op in CHOICES:
            choices = root.args[1:] if root.op is ops.SELECT else root.args
            pointers += [each for each in dict.fromkeys(choices[:_MOST_DERIVATIONS]) if each not in pointers]
            if len(choices) > _MOST_DERIVATIONS:
                return None
        elif root not in sources:
            sources.append(root)
    return sources


def object_of(address: Value) -> Value | None:
    """Its only source, if it has just one. Otherwise the phi or the select that mixes them."""
    root = root_of(address)
    if not (isinstance(root, Inst) and root.op in CHOICES):
        return root
    sources = sources_of(root)
    return None if not sources else sources[0] if len(sources) == 1 else root


def spans_around(address: Value) -> tuple[Span, ...]:
    """The arrays that the `ptradd`s which lead to an address say that it stays inside."""
    spans: tuple[Span, ...] = ()
    for _ in range(_LONGEST_CHAIN):
        if not (isinstance(address, Inst) and address.op is ops.PTRADD):
            break
        if bounds := address.bounds:
            base, offset = split_offset(address.args[0])
            spans += ((base, offset + bounds[0], offset + bounds[1]),)
        address = address.args[0]
    return spans


def is_read_only(address: Value) -> bool:
    root = root_of(address)
    return isinstance(root, Variable) and root.readonly


def extent_of(base: Value) -> int:
    """The size of the slot or the variable that certainly starts at this address, or else 0."""
    if isinstance(base, Inst):
        return base.allocation.size if base.op is ops.ALLOCA else 0
    return base.size if isinstance(base, Variable) and base.linkage != "weak" else 0


def is_object_address(address: Value) -> bool:
    """Whether it points into a slot or a variable, and so is not null."""
    return extent_of(root_of(address) or address) > 0


def is_dereferenceable(address: Value, size: int, function: Function) -> bool:
    """Whether these bytes certainly exist, wherever in the function they are read."""
    base, offset = split_offset(address)
    if isinstance(base, Argument):
        param = function.signature.params[function.args.index(base)]
        return 0 <= offset <= (param.byval or param.sret) - size
    return 0 <= offset <= extent_of(base) - size


def uses_through(root: Local) -> Iterator[tuple[Inst, Local, int | None]]:
    """Each use but a `ptradd` of a pointer or one derived from it: the user, that pointer, and its offset.

    The offset is None if it is not a constant.
    """
    pending: list[tuple[Local, int | None]] = [(root, 0)]
    while pending:
        pointer, offset = pending.pop()
        for user in pointer.users:
            if user.op is not ops.PTRADD:
                yield user, pointer, offset
            elif offset is not None and isinstance(step := user.args[1], Const):
                pending.append((user, offset + step.signed))
            else:
                pending.append((user, None))


def read_constant(address: Value, type_: Type) -> Constant | None:
    """What a load gives, if the address is a known place in a read-only variable."""
    base, offset = split_offset(address)
    if not (isinstance(base, Variable) and base.readonly and base.is_final):
        return None
    if not 0 <= offset <= base.size - type_.size:
        return None
    if not isinstance(type_, VectorType):
        return _read_scalar(base.contents or [], offset, type_)
    if type_.lane.bits % 8:
        return None
    step = type_.lane.size
    read = [_read_scalar(base.contents or [], offset + n * step, type_.lane) for n in range(type_.count)]
    lanes = tuple(lane for lane in read if isinstance(lane, Const))
    return vector_const(lanes) if len(lanes) == type_.count else None


def _read_scalar(contents: list[tuple[int, Constant | bytes]], offset: int, type_: Type) -> Constant | None:
    end = offset + type_.size
    first = max(bisect_right(contents, offset, key=itemgetter(0)) - 1, 0)
    bits = 0
    for start, piece in contents[first : first + type_.size + 1]:
        if start >= end or start + (len(piece) if isinstance(piece, bytes) else piece.type.size) <= offset:
            continue
        if start == offset and isinstance(piece, Constant) and piece.type is type_:
            return piece
        data = _bytes_of(piece)
        if data is None:
            return None
        part = data[max(offset - start, 0) : end - start]
        bits |= int.from_bytes(part, "little") << 8 * max(start - offset, 0)
    return const(type_, bits)


def _bytes_of(piece: Constant | bytes) -> bytes | None:
    if isinstance(piece, bytes):
        return piece
    lanes = piece.lanes if isinstance(piece, VectorConst) else (piece,)
    data = [lane.bits.to_bytes(lane.type.size, "little") for lane in lanes if isinstance(lane, Const)]
    return b"".join(data) if len(data) == len(lanes) and lanes[0].type.bits % 8 == 0 else None
