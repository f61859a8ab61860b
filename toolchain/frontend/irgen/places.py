"""Finds the object that a place designates, and reads or writes it."""

from toolchain.frontend.irgen import memory
from toolchain.frontend.irgen.frame import Frame
from toolchain.frontend.irgen.initial import initialise
from toolchain.frontend.irgen.location import Location
from toolchain.frontend.sema.representation import lane_type, machine_type
from toolchain.frontend.sema.symbols import Symbol, Variable, variable_of
from toolchain.frontend.sema.typed import (
    AddressOf,
    Binary,
    CompoundLiteral,
    Dereference,
    Element,
    Expr,
    Lanes,
    Member,
    Place,
    Reference,
    StringLiteral,
    Temporary,
)
from toolchain.frontend.sema.types import GLOBAL, VOLATILE, ArrayType, RecordType, VectorType
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.types import I32, vector
from toolchain.ir.values import Const, Value, i32, undef

_NO_END = 1 << 30


def locate(frame: Frame, place: Place, is_accessed: bool = False) -> Location:
    """`is_accessed` promises that the address serves only to read or write this place."""
    is_volatile = bool(place.quals & VOLATILE)
    match place:
        case Reference():
            return Location(_address(frame, place.symbol), is_volatile)
        case Dereference(pointer=Binary(op=ops.PTRADD, left=AddressOf(place=array), right=offset)) if (
            is_accessed and _is_element_of(place, array)
        ):
            return Location(_element_address(frame, place, array, offset), is_volatile)
        case Dereference():
            pointer = frame.value(place.pointer)
            frame.build.position = place.at.position
            return Location(pointer, is_volatile)
        case Member():
            field = place.field
            location = locate(frame, place.base, is_accessed).plus(frame.build, field.offset)
            if field.runtime_offset:
                location = location.plus_any(frame.build, frame.value(field.runtime_offset), field.alignment)
            if is_volatile or field.bit_width:
                location = location._replace(
                    is_volatile=is_volatile, bit_field=field if field.bit_width else None
                )
            return location
        case Element():
            return _displaced(frame, locate(frame, place.base), frame.value(place.offset), place.type.size)
        case Lanes():
            return _lanes(frame, place)[0]
        case StringLiteral():
            return Location(frame.symbols.address_of(place))
        case CompoundLiteral():
            for size in place.sizes:
                frame.value(size)
            location = Location(_address(frame, place.variable), is_volatile)
            if place.variable.storage != "static":
                initialise(frame, location, place.variable, place.contents, may_read_itself=True)
            return location
    assert isinstance(place, Temporary)
    if isinstance(place.type, RecordType):
        return Location(frame.value(place.value))
    location = Location(frame.slot(place.type))
    frame.store(location, place.value)
    return location


def _address(frame: Frame, symbol: Symbol) -> Value:
    if isinstance(symbol, Variable) and symbol.storage != "static":
        return frame.address_of(symbol)
    return frame.symbols.address_of(symbol)


def _is_element_of(place: Place, array: Place) -> bool:
    return isinstance(array.type, ArrayType) and array.type.element is place.type and not array.quals & GLOBAL


def _element_address(frame: Frame, element: Place, array: Place, offset: Expr) -> Value:
    """An index into a struct's array is taken to stay clear of the other members."""
    frame.accesses.write(variable_of(array))
    start = locate(frame, array, is_accessed=True).address(frame.build)
    distance = frame.value(offset)
    address = frame.build.ptradd(start, distance)
    if isinstance(array, Member) and isinstance(address, Inst) and not isinstance(distance, Const):
        address.attr = 0, _NO_END if _may_run_on(array) else min(array.type.size, _NO_END)
    frame.build.position = element.at.position
    return address


def _may_run_on(array: Member) -> bool:
    """Programs allocate more room for a last member, and use a tiny array to mark where others start."""
    record, type_ = array.base.type, array.type
    assert isinstance(record, RecordType) and isinstance(type_, ArrayType)
    return record.is_union or array.field is record.fields[-1] or (type_.length or 0) <= 1


def _displaced(frame: Frame, base: Location, offset: Value, multiple_of: int) -> Location:
    if isinstance(offset, Const):
        return base.plus(frame.build, offset.signed)
    return base.plus_any(frame.build, offset, multiple_of)


def _lanes(frame: Frame, place: Lanes) -> list[Location]:
    """A vector lies in memory like an array, so each lane is a scalar of its own."""
    build, size = frame.build, lane_type(place.type).size
    base, numbers = place.base, None
    if isinstance(base, Lanes):  # as in `v.zyx[i]`
        numbers = gathered(frame, [frame.value(index) for index in base.indices])
        base = base.base
    start = locate(frame, base)
    indices = [frame.value(index) for index in place.indices]
    if numbers:
        indices = [build.emit(ops.GET_LANE, I32, (numbers, index)) for index in indices]
    return [_displaced(frame, start, build.binary(ops.MUL, index, i32(size)), size) for index in indices]


def gathered(frame: Frame, lanes: list[Value]) -> Value:
    whole: Value = undef(vector(lanes[0].type, len(lanes)))
    for index, lane in enumerate(lanes):
        whole = frame.build.emit(ops.SET_LANE, whole.type, (whole, i32(index), lane))
    return whole


def load(frame: Frame, place: Place) -> Value:
    if isinstance(place, Lanes):
        return Access(frame, place).load()
    return memory.load(frame, locate(frame, place, is_accessed=True), place.type)


class Access:
    """A place that has been found, and can be read and written any number of times."""

    def __init__(self, frame: Frame, place: Place) -> None:
        self._frame = frame
        self._type = place.type
        self._lanes = []
        if isinstance(place, Lanes) and isinstance(place.type, VectorType):
            self._lanes = _lanes(frame, place)
        self._location = self._lanes[0] if self._lanes else locate(frame, place, is_accessed=True)

    def load(self) -> Value:
        frame = self._frame
        if not self._lanes:
            return memory.load(frame, self._location, self._type)
        return gathered(frame, [memory.load(frame, lane, lane_type(self._type)) for lane in self._lanes])

    def store(self, value: Value) -> Value:
        frame = self._frame
        if not self._lanes:
            return memory.store(frame, self._location, self._type, value)
        element = lane_type(self._type)
        for index, lane in enumerate(self._lanes):
            part = frame.build.emit(ops.GET_LANE, machine_type(element), (value, i32(index)))
            memory.store(frame, lane, element, part)
        return value
