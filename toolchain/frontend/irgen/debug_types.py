"""C's types as debugging entries."""

from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import Load, Reference
from toolchain.frontend.sema.types import (
    ATOMIC,
    BOOL,
    CHARACTERS,
    CONST,
    GLOBAL,
    VOLATILE,
    ArrayType,
    ComplexType,
    EnumType,
    Field,
    FloatType,
    FunctionType,
    IntegerType,
    PointerType,
    RecordType,
    Type,
    VectorType,
)
from toolchain.support import debug_entries as dwarf
from toolchain.support.debug_entries import Entry, entry

_QUALIFIER_TAGS = {CONST: "const_type", VOLATILE | ATOMIC: "volatile_type"}


class TypeEntries:
    def __init__(self, unit: Entry) -> None:
        self._unit = unit
        self._made: dict[object, Entry] = {}
        self._unfilled: list[tuple[RecordType, Entry]] = []
        self._variable_lengths: list[tuple[Entry, Variable]] = []

    def of(self, ctype: Type, quals: int = 0) -> Entry | None:
        """None is `void`."""
        made = self._made.get(ctype) or self._make(ctype)
        if made:
            self._made[ctype] = made
        for bits, tag in _QUALIFIER_TAGS.items():
            if quals & bits:
                made = self._shared(tag, type=made)
        return made

    def add_enumerator(self, ctype: EnumType, name: str, value: int) -> None:
        self.of(ctype)
        self._made[ctype, "definition"].children.append(entry("enumerator", name=name, const_value=value))

    def take_variable_lengths(self) -> list[tuple[Entry, Variable]]:
        """The variable-length array types made since the last call, each with the temporary for its size."""
        taken, self._variable_lengths = self._variable_lengths, []
        return taken

    def finish(self) -> None:
        """Members come last, and in a loop, since they may name more records."""
        for record, made in self._unfilled:
            made.children = [self._member(field) for field in record.fields if not field.is_padding]

    def _shared(self, tag: str, **attributes: "str | int | Entry | None") -> Entry:
        key = tag, *attributes.items()
        if key not in self._made:
            self._made[key] = self._add(entry(tag, **attributes))
        return self._made[key]

    def _add(self, made: Entry, *children: Entry) -> Entry:
        made.children += children
        self._unit.children.append(made)
        return made

    def _make(self, ctype: Type) -> Entry | None:
        match ctype:
            case EnumType() | RecordType():
                made = self._made[ctype, "definition"] = self._tagged(ctype)
                return self._shared("typedef", name=ctype.name, type=made) if ctype.name else made
            case IntegerType() | FloatType():
                encoding = _encoding(ctype)
                return self._shared("base_type", name=ctype.name, byte_size=ctype.size, encoding=encoding)
            case ComplexType(element=FloatType(name=name)):
                name = f"complex {name}"
                return self._shared("base_type", name=name, byte_size=ctype.size, encoding=dwarf.COMPLEX)
            case ComplexType():
                return self._array(ctype.element, 2)
            case PointerType():
                memory = dwarf.MAIN_MEMORY if ctype.quals & GLOBAL else None
                target = self.of(ctype.target, ctype.quals)
                return self._shared("pointer_type", byte_size=ctype.size, type=target, address_class=memory)
            case ArrayType():
                made = self._array(ctype.element, ctype.length)
                match ctype.runtime_size:
                    case Load(place=Reference(symbol=Variable() as size)):
                        self._variable_lengths.append((made, size))
                return made
            case VectorType():
                return self._array(ctype.element, ctype.lanes, is_vector=True)
            case FunctionType():
                return self._function(ctype)
        return None

    def _tagged(self, ctype: EnumType | RecordType) -> Entry:
        size = ctype.size if ctype.is_complete else None
        if isinstance(ctype, EnumType):
            underlying = self.of(ctype.underlying)
            return self._add(entry("enumeration_type", name=ctype.tag, byte_size=ctype.size, type=underlying))
        tag = "union_type" if ctype.is_union else "structure_type"
        made = self._add(entry(tag, name=ctype.tag, byte_size=size, declaration=size is None))
        self._unfilled.append((ctype, made))
        return made

    def _array(self, element: Type, count: int | None, is_vector: bool = False) -> Entry:
        made = entry("array_type", type=self.of(element), GNU_vector=is_vector)
        return self._add(made, entry("subrange_type", count=count))

    def _function(self, ctype: FunctionType) -> Entry:
        parameters = [entry("formal_parameter", type=self.of(each)) for each in ctype.parameters or ()]
        if ctype.is_variadic:
            parameters.append(entry("unspecified_parameters"))
        made = entry("subroutine_type", type=self.of(ctype.result), prototyped=ctype.parameters is not None)
        return self._add(made, *parameters)

    def _member(self, field: Field) -> Entry:
        member = entry("member", name=field.name, type=self.of(field.type, field.quals))
        if field.bit_width:
            first_bit = 8 * field.offset + field.bit_offset
            member.attributes |= {"bit_size": field.bit_width, "data_bit_offset": first_bit}
        elif not field.runtime_offset:
            member.attributes["data_member_location"] = field.offset
        return member


def _encoding(ctype: IntegerType | FloatType) -> int:
    if isinstance(ctype, FloatType):
        return dwarf.FLOAT
    if ctype in CHARACTERS:
        return dwarf.SIGNED_CHAR if ctype.signed else dwarf.UNSIGNED_CHAR
    return dwarf.BOOLEAN if ctype is BOOL else dwarf.SIGNED if ctype.signed else dwarf.UNSIGNED
