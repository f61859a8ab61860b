"""`lower-memory`: a block copy or fill becomes loads and stores if short, and otherwise a call or a loop.

The C library reaches only the local store, so anything long that touches main memory is a loop over words.
Main memory takes only whole words: another size is refused, or at run time aborts the program.
"""

from collections.abc import Sequence

from toolchain.edit.loops import repeat_before
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.cfg import remove_unreachable, split_before
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import GPTR, I1, I32, PTR, integer
from toolchain.ir.values import Const, Value, const, i32
from toolchain.legalize import table
from toolchain.legalize.editing import call_routine
from toolchain.support.diagnostics import ToolError

_MOST_BYTES_INLINE = {"0": 32, "s": 16, "1": 64, "2": 128, "3": 128}
_LOADS_AT_ONCE = 8  # their latencies overlap, and they fit in the smallest register file


def run(function: Function) -> bool:
    most_inline = _MOST_BYTES_INLINE[function.module.options.opt_level]
    for inst, rule in reversed(table.work_for(table.MEMORY, function)):
        size, routine = inst.args[2], table.routine_for(inst.op)
        if isinstance(size, Const) and size.bits % 4 and inst.args[0].type is GPTR:
            message = f"cannot write {size.bits} bytes to main memory: it is addressed in whole 4-byte words"
            raise ToolError(message, inst.position)
        if isinstance(size, Const) and size.bits <= most_inline:
            _unroll(inst, size.bits)
        elif rule.action == "library" and function.name != routine:
            call_routine(function, Builder.before(inst), routine, inst.args, PTR)
        else:
            if inst.args[0].type is GPTR and not isinstance(size, Const):
                _abort_unless_whole_words(function, inst)
            _loop(function, inst)
        inst.erase()
    remove_unreachable(function)
    return True


def _abort_unless_whole_words(function: Function, inst: Inst) -> None:
    build = Builder(inst.block, position=inst.position)
    rest, abort = split_before(function, inst), function.add_block()
    spare_bytes = build.binary(ops.AND, inst.args[2], i32(3))
    build.branch(build.compare(ops.EQ, spare_bytes, i32(0)), rest, abort, likely=True)
    Builder(abort, position=inst.position).unreachable()


def _pieces(size: int) -> list[tuple[int, int]]:
    """Offsets and sizes that cover a block."""
    pieces = [(offset, 4) for offset in range(0, size - 3, 4)]
    return pieces + [(size - size % (2 * part), part) for part in (2, 1) if size & part]


def _unroll(inst: Inst, size: int) -> None:
    build, (target, source, _) = Builder.before(inst), inst.args
    if inst.op is ops.MEMSET:
        source = _fill_word(build, source)
    pieces = _pieces(size)
    batch = max(len(pieces), 1) if inst.op is ops.MEMMOVE else _LOADS_AT_ONCE
    for start in range(0, len(pieces), batch):
        values = [
            (at, _read(build, inst, source, at, length)) for at, length in pieces[start : start + batch]
        ]
        for at, value in values:
            build.store(build.ptradd(target, at // 4 if target.type is GPTR else at), value, inst.is_volatile)


def _fill_word(build: Builder, byte: Value) -> Value:
    return build.binary(ops.MUL, build.binary(ops.AND, byte, i32(0xFF)), i32(0x01010101))


def _read(build: Builder, inst: Inst, source: Value, offset: int, size: int) -> Value:
    """Part of the source, which for a fill is a word and not an address."""
    type_ = integer(8 * size)
    if source.type is PTR:
        return build.load(type_, build.ptradd(source, offset), inst.is_volatile)
    if source.type is GPTR:
        source = build.load(I32, build.ptradd(source, offset // 4), inst.is_volatile)
        if offset % 4:
            source = build.binary(ops.LSHR, source, i32(8 * (offset % 4)))
    return build.resize(source, type_)


def _loop(function: Function, inst: Inst) -> None:
    build, (target, source, size) = Builder.before(inst), inst.args
    # Only inside the library's own routine is there a loop over the local store, and it goes by bytes.
    unit = 4 if GPTR in (target.type, source.type) else 1
    count = build.binary(ops.LSHR, size, i32(2)) if unit == 4 else size
    if inst.op is ops.MEMSET:
        source = _fill_word(build, source)
    may_overlap = inst.op is ops.MEMMOVE and target.type is source.type
    backwards = build.compare(ops.UGT, target, source) if may_overlap else const(I1, 0)
    step = build.select(backwards, i32(-1), i32(1))
    if may_overlap:
        first = build.select(backwards, build.binary(ops.ADD, count, i32(-1)), i32(0))
        target, source = build.ptradd(target, first), build.ptradd(source, first)

    def advance(build: Builder, pointer: Value) -> Value:
        if pointer.type is I32:
            return pointer
        return build.ptradd(pointer, unit if pointer.type is PTR and unit == 4 else step)

    def trip(build: Builder, state: Sequence[Value]) -> Sequence[Value]:
        build.store(state[0], _read(build, inst, state[1], 0, unit), inst.is_volatile)
        return [advance(build, each) for each in state]

    ends = repeat_before(function, inst, count, (target, source), trip)
    if target.type is PTR and source.type is GPTR:
        _copy_last_bytes(function, inst, *ends)


def _copy_last_bytes(function: Function, inst: Inst, target: Value, source: Value) -> None:
    """Those of main memory's last word that a size which is not a multiple of four takes in."""

    def trip(build: Builder, state: Sequence[Value]) -> Sequence[Value]:
        address, shift = state
        word = build.binary(ops.LSHR, build.load(I32, source, inst.is_volatile), shift)
        build.store(address, build.resize(word, integer(8)), inst.is_volatile)
        return build.ptradd(address, 1), build.binary(ops.ADD, shift, i32(8))

    count = Builder.before(inst).binary(ops.AND, inst.args[2], i32(3))
    if count is not i32(0):
        repeat_before(function, inst, count, (target, i32(0)), trip)
