"""Debugging entries as the front end's types, so that expressions follow its rules."""

from collections.abc import Callable

from toolchain.frontend.sema import types as c
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.types import Field, Qualified, RecordType, Type
from toolchain.support import debug_entries as dwarf
from toolchain.support.debug_entries import Entry
from toolchain.support.tokens import Source, Token

NOWHERE = Token("identifier", "", Source("", ""), 0)
RECORD_KEYWORDS = {"structure_type": "struct", "class_type": "struct", "union_type": "union"}
_QUALIFIERS = {"const_type": c.CONST, "volatile_type": c.VOLATILE}
_DERIVED = ("array_type", "pointer_type", "typedef", *_QUALIFIERS)
_BY_NAME = {each.name: each for each in (c.BOOL, c.CHAR, c.LONG, c.ULONG, c.LONG_DOUBLE)} | {"bool": c.BOOL}


class ReferenceType(c.PointerType):
    """C++'s. A name of this type stands for what it refers to."""


class Types:
    def __init__(self) -> None:
        self.enumerators: dict[Type, dict[int, str]] = {}
        self._made: dict[Entry | None, Qualified] = {None: Qualified(c.VOID)}
        self._unfilled: list[tuple[RecordType, Entry]] = []

    def of(self, entry: Entry | None) -> Qualified:
        """Members are filled in last, and in a loop, since they may name more records."""
        made = self._shallow(entry)
        for record, described in self._unfilled:
            record.fields = [self._field(each) for each in described.tagged("inheritance", "member")]
        for record, _ in self._unfilled:
            record.members = _members(record)
        self._unfilled.clear()
        return made

    def measured(self, entry: Entry | None, bound: Callable[[bytes], int | None]) -> Type | None:
        """A type with the lengths that `bound` finds for its variable-length arrays; None if it has none."""
        chain: list[Entry] = []
        while entry and entry.tag in _DERIVED and entry not in chain:
            chain.append(entry)
            entry = entry.type
        if not any(_bound_of(part) for each in chain for part in (each, *each.children)):
            return None
        made = self.of(entry)
        for each in reversed(chain):
            is_array = each.tag == "array_type"
            made = made._replace(type=_array(each, made.type, bound)) if is_array else self._make(each, made)
        return made.type

    def of_function(self, subprogram: Entry) -> c.FunctionType:
        self.of(subprogram.type)
        parameters = (self.of(each.type).type for each in subprogram.tagged("formal_parameter"))
        return c.FunctionType(self.of(subprogram.type).type, tuple(parameters))

    def _shallow(self, entry: Entry | None) -> Qualified:
        if entry and entry not in self._made:
            self._made[entry] = Qualified(c.VOID)  # a damaged one may refer to itself
            self._made[entry] = self._make(entry, self._shallow(entry.type))
        return self._made[entry]

    def _make(self, entry: Entry, inner: Qualified) -> Qualified:
        if entry.tag in RECORD_KEYWORDS:
            return Qualified(self._record(entry))
        match entry.tag:
            case "base_type":
                return Qualified(_base(entry))
            case "pointer_type":
                memory = c.GLOBAL if entry.number("address_class") == dwarf.MAIN_MEMORY else 0
                return Qualified(c.PointerType(inner.type, inner.quals | memory))
            case "reference_type" | "rvalue_reference_type":
                return Qualified(ReferenceType(inner.type, inner.quals))
            case "array_type":
                return inner._replace(type=_array(entry, inner.type))
            case "enumeration_type":
                return Qualified(self._enumeration(entry, inner.type))
            case "subroutine_type":
                parameters = tuple(self._shallow(each.type).type for each in entry.tagged("formal_parameter"))
                is_variadic = bool(entry.tagged("unspecified_parameters"))
                return Qualified(c.FunctionType(inner.type, parameters, is_variadic))
            case "typedef" if isinstance(inner.type, RecordType | c.EnumType) and not inner.type.tag:
                inner.type.name = inner.type.name or entry.name
        return inner._replace(quals=inner.quals | _QUALIFIERS.get(entry.tag, 0))

    def _record(self, entry: Entry) -> RecordType:
        record = RecordType(RECORD_KEYWORDS[entry.tag], entry.name or None, NOWHERE)
        if "declaration" not in entry.attributes:
            record.set_size(entry.number("byte_size"), 1)
            self._unfilled.append((record, entry))
        return record

    def _field(self, member: Entry) -> Field:
        field = Field(member.name or None, self._shallow(member.type), NOWHERE)
        field.offset = member.number("data_member_location")
        if width := member.number("bit_size"):
            field.bit_width = width
            field.offset, field.bit_offset = divmod(member.number("data_bit_offset"), 8)
        return field

    def _enumeration(self, entry: Entry, underlying: Type) -> c.EnumType:
        enum = c.EnumType(entry.name or None, NOWHERE)
        enum.complete(underlying if isinstance(underlying, c.IntegerType) else c.UINT)
        self.enumerators[enum] = {each.number("const_value"): each.name for each in reversed(entry.children)}
        return enum


def spell(ctype: Type, quals: int = 0) -> str:
    text = quoted(ctype, quals)[1:-1]
    return text.removesuffix("*") + "&" if isinstance(ctype, ReferenceType) else text


def _base(entry: Entry) -> Type:
    size, encoding = entry.number("byte_size"), entry.number("encoding")
    if entry.name in _BY_NAME:
        return _BY_NAME[entry.name]
    if encoding == dwarf.COMPLEX:
        return c.complex_of(c.FLOAT if size == 8 else c.DOUBLE)
    if encoding == dwarf.FLOAT:
        return c.FLOAT if size == 4 else c.DOUBLE
    if size not in (1, 2, 4, 8):
        return c.ArrayType(c.UCHAR, size)
    return c.integer_of_size(size, signed=encoding in (dwarf.SIGNED, dwarf.SIGNED_CHAR))


def _bound_of(entry: Entry) -> bytes | None:
    return entry.get("byte_size", bytes) or entry.get("count", bytes)


def _array(entry: Entry, element: Type, bound: Callable[[bytes], int | None] = lambda _: None) -> Type:
    for bounds in reversed(entry.children):
        count = bounds.get("count", int)
        if expression := _bound_of(bounds):
            count = bound(expression)
        elif (expression := _bound_of(entry)) and (size := bound(expression)) is not None:
            count = size // max(element.size, 1)
        if "GNU_vector" in entry.attributes and count and isinstance(element, c.IntegerType | c.FloatType):
            element = c.VectorType(element, count, has_swizzles=True)
        else:
            element = c.ArrayType(element, count)
    return element


def _members(record: RecordType) -> dict[str, tuple[Field, ...]]:
    """A base class is like an anonymous member, whose names the record's own hide."""
    members: dict[str, tuple[Field, ...]] = {}
    for field in record.fields:
        if field.name:
            members[field.name] = (field,)
        elif isinstance(field.type, RecordType):
            members = {name: (field, *path) for name, path in _members(field.type).items()} | members
    return members
