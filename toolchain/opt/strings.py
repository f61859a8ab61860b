"""Does in place the calls of `memcmp`, `strcmp` and `strlen` that constants make short.

Only a declaration that the front end has marked `pure` is taken to be the library's.
"""

from toolchain.analysis.addresses import read_constant, split_offset
from toolchain.analysis.calls import calls_in
from toolchain.analysis.patterns import callee_of
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import split_before
from toolchain.ir.code import Block, Inst
from toolchain.ir.module import Function, Variable
from toolchain.ir.types import I8, I32, PTR, integer
from toolchain.ir.values import Const, Value, const_expr, i32

_PARAMETERS = {"memcmp": [PTR, PTR, I32], "strncmp": [PTR, PTR, I32], "strcmp": [PTR, PTR], "strlen": [PTR]}
_MOST_PIECES = 8  # each is two loads and a branch
_MOST_PIECES_IF_SMALL = 1
_LONGEST_STRING = 256

_Piece = tuple[int, int]  # an offset and a size


def run(function: Function) -> bool:
    if _PARAMETERS.keys().isdisjoint(function.module.symbols):
        return False
    most = _MOST_PIECES if function.module.options.may_grow else _MOST_PIECES_IF_SMALL
    changed = False
    for call in reversed(calls_in(function)):
        name = _library_name(call)
        if name == "strlen":
            if (length := _length_of(call.args[1])) is not None:
                call.replace_with(i32(length))
                changed = True
        elif name and (pieces := _pieces(name, call)) and len(pieces) <= most:
            _compare_in_place(function, call, pieces)
            changed = True
    return changed


def _library_name(call: Inst) -> str | None:
    callee = callee_of(call)
    if not callee or callee.is_defined or "pure" not in callee.attributes or call.type is not I32:
        return None
    return callee.name if _PARAMETERS.get(callee.name) == [arg.type for arg in call.args[1:]] else None


def _length_of(string: Value) -> int | None:
    base, start = split_offset(string)
    if not isinstance(base, Variable):
        return None
    for length in range(_LONGEST_STRING):
        byte = read_constant(const_expr(ops.PTRADD, PTR, (base, i32(start + length))), I8)
        if not isinstance(byte, Const):
            return None
        if not byte.bits:
            return length
    return None


def _pieces(name: str, call: Inst) -> list[_Piece]:
    """What to compare, in order, if that is known."""
    limit = i32(_LONGEST_STRING) if name == "strcmp" else call.args[3]
    if not isinstance(limit, Const) or limit.bits > _LONGEST_STRING:
        return []
    size = limit.bits
    if name != "memcmp":
        # The other string differs by its own end at the latest, so nothing past that is read.
        lengths = [length + 1 for arg in call.args[1:3] if (length := _length_of(arg)) is not None]
        size = min([size, *lengths]) if lengths else 0
    elif all(user.op in (ops.EQ, ops.NE) and i32(0) in user.args for user in call.users):
        return _words_covering(size)
    return [(offset, 1) for offset in range(size)]


def _words_covering(size: int) -> list[_Piece]:
    """And what is left over. Three last bytes go as a word that overlaps the one before."""
    words, rest = [(offset, 4) for offset in range(0, size - 3, 4)], size % 4
    if rest == 3:
        return [*words, (size - 4, 4)] if words else [(0, 2), (2, 1)]
    return [*words, (size - rest, rest)] if rest else words


def _compare_in_place(function: Function, call: Inst, pieces: list[_Piece]) -> None:
    """The result is the difference of the first pieces that differ."""
    build = Builder(call.block, position=call.position)
    done = split_before(function, call)
    results: list[tuple[Block, Value]] = []
    only_equality = any(size > 1 for _, size in pieces)
    for offset, size in pieces:
        a, b = (build.load(integer(8 * size), build.ptradd(arg, offset)) for arg in call.args[1:3])
        x, y = build.resize(a, I32), build.resize(b, I32)
        differ, same = function.add_block(), function.add_block()
        build.branch(build.compare(ops.EQ, x, y), same, differ)
        build.block = differ
        results.append((differ, i32(1) if only_equality else build.binary(ops.SUB, x, y)))
        build.jump(done)
        build.block = same
    build.jump(done)
    call.replace_with(Builder.before(call).phi(I32, [*results, (build.block, i32(0))]))
