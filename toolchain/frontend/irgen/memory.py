"""Reading, writing and copying objects, in the local store or in main memory."""

from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.irgen.location import Location
from toolchain.frontend.sema.representation import is_signed, machine_type
from toolchain.frontend.sema.types import SIZE, WORD, Field, RecordType, Type
from toolchain.ir import ops
from toolchain.ir import types as ir
from toolchain.ir.builder import Builder
from toolchain.ir.values import Const, Value, const, i32
from toolchain.support.integers import align_up, mask


def load(frame: Frame, source: Location, ctype: Type) -> Value:
    if isinstance(ctype, RecordType):
        if source.pointer.type is ir.PTR and not source.is_volatile:
            return source.pointer
        target = Location(frame.slot(ctype))
        copy(frame, target, source, ctype)
        return target.pointer
    if field := source.bit_field:
        unit = read(frame.build, source, ir.integer(8 * field.unit_size))
        return _extracted(frame.build, unit, field, field.bit_offset)
    return read(frame.build, source, machine_type(ctype))


def store(frame: Frame, target: Location, ctype: Type, value: Value) -> Value:
    """The result is what the object then holds."""
    build = frame.build
    if isinstance(ctype, RecordType):
        copy(frame, target, Location(value), ctype)
    elif field := target.bit_field:
        unit = read(build, target, ir.integer(8 * field.unit_size))
        build.store(target.pointer, _inserted(build, unit, field, value), target.is_volatile)
        return _extracted(build, value, field, 0)
    else:
        build.store(target.address(build), value, target.is_volatile)
    return value


def copy(frame: Frame, target: Location, source: Location, ctype: Type) -> None:
    build = frame.build
    size = frame.value(ctype.runtime_size) if ctype.runtime_size else i32(ctype.size)
    if size is i32(0):
        return
    if not source.starts_a_word:
        _copy_bytes(frame, target, source, size)
    else:
        operands = target.address(build), source.address(build), size
        build.emit(ops.MEMCPY, ir.VOID, operands, target.is_volatile or source.is_volatile)


def _copy_bytes(frame: Frame, target: Location, source: Location, size: Value) -> None:
    """Out of main memory, from an object that may start inside a word."""
    build = frame.build
    counter = frame.slot(SIZE)
    build.store(counter, i32(0))
    top = frame.function.add_block()
    frame.enter(top)
    body, end = frame.function.add_block(), frame.function.add_block()
    index = build.load(ir.I32, counter)
    build.branch(build.compare(ops.ULT, index, size), body, end)
    build.block = body
    byte = read(build, source.plus_any(build, index, 1), ir.I8)
    build.store(build.ptradd(target.pointer, index), byte, target.is_volatile)
    build.store(counter, build.binary(ops.ADD, index, i32(1)))
    build.jump(top)
    build.block = end


def clear(build: Builder, target: Location, size: int) -> None:
    build.emit(ops.MEMSET, ir.VOID, (target.pointer, i32(0), i32(size)), target.is_volatile)


def read(build: Builder, source: Location, type_: ir.Type) -> Value:
    if source.pointer.type is ir.PTR or (source.starts_a_word and type_.size % WORD == 0):
        return build.load(type_, source.address(build), source.is_volatile)
    return build.cast(ops.BITCAST, _read_part(build, source, type_.size), type_)


def _read_part(build: Builder, source: Location, size: int) -> Value:
    """Bytes of main memory, out of the words that hold them."""
    result, within = ir.integer(8 * size), build.binary(ops.AND, source.excess, i32(WORD - 1))
    if isinstance(within, Const):
        words = ir.integer(8 * align_up(within.bits + size, WORD))
    elif size <= source.granule:
        words = ir.I32
    else:
        whole: Value = const(result, 0)
        for offset in range(size):
            byte = build.resize(_read_part(build, source.plus(build, offset), 1), result)
            whole = build.binary(ops.OR, whole, build.binary(ops.SHL, byte, const(result, 8 * offset)))
        return whole
    shift = build.resize(build.binary(ops.SHL, within, i32(3)), words)
    loaded = build.load(words, source.address(build), source.is_volatile)
    return build.resize(build.binary(ops.LSHR, loaded, shift), result)


def _in_words(build: Builder, value: Value) -> Value:
    return build.resize(value, ir.integer(align_up(value.type.bits, 32)))


def _extracted(build: Builder, unit: Value, field: Field, offset: int) -> Value:
    unit = _in_words(build, unit)
    width, signed = field.bit_width or 0, is_signed(field.type)
    type_ = unit.type
    if signed:
        at_top = build.binary(ops.SHL, unit, const(type_, type_.bits - offset - width))
        bits = build.binary(ops.ASHR, at_top, const(type_, type_.bits - width))
    else:
        bits = build.binary(
            ops.AND, build.binary(ops.LSHR, unit, const(type_, offset)), const(type_, mask(width))
        )
    return build.resize(bits, machine_type(field.type), signed)


def _inserted(build: Builder, unit: Value, field: Field, value: Value) -> Value:
    old, place = _in_words(build, unit), mask(field.bit_width or 0) << field.bit_offset
    shifted = build.binary(ops.SHL, build.resize(value, old.type), const(old.type, field.bit_offset))
    given = build.binary(ops.AND, shifted, const(old.type, place))
    return build.resize(
        build.binary(ops.OR, build.binary(ops.AND, old, const(old.type, ~place)), given), unit.type
    )
