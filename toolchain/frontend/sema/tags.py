"""Structs, unions and enums (C11 6.7.2.1 to 6.7.2.3)."""

from collections.abc import Sequence

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import attributes, specifiers
from toolchain.frontend.sema.constants import integer_constant, static_assertion
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.declarators import derived, refuse_global
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.layout import lay_out
from toolchain.frontend.sema.specifiers import Specified
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Enumerator, Tagged
from toolchain.frontend.sema.types import (
    ATOMIC,
    BOOL,
    CONST,
    INT,
    INVALID,
    MAX_TYPE_SIZE,
    UINT,
    ArrayType,
    EnumType,
    Field,
    FunctionType,
    IntegerType,
    Qualified,
    RecordType,
    Type,
    innermost_element,
    integer_of_size,
)
from toolchain.support.reporter import CompileError, note


def tagged_type(cx: Context, node: syntax.Record | syntax.Enum, is_alone: bool) -> Type:
    body = node.members if isinstance(node, syntax.Record) else node.enumerators
    ctype = _named(cx, node, declares=is_alone or body is not None)
    was_complete = ctype.has_enumerators if isinstance(ctype, EnumType) else ctype.is_complete
    if isinstance(node, syntax.Enum) and isinstance(ctype, EnumType):
        _fix_underlying(cx, ctype, node)
    if body is None:
        if isinstance(ctype, EnumType) and not ctype.is_complete:
            cx.extension(node.token, "ISO C forbids forward references to 'enum' types")
        return ctype
    at = node.tag or node.token
    if was_complete or ctype in cx.open_tags:
        raise CompileError(
            at, f"redefinition of {quoted(ctype)}", note(ctype.at, "it was first defined here")
        )
    ctype.at = at
    cx.open_tags.append(ctype)
    try:
        if isinstance(node, syntax.Record) and isinstance(ctype, RecordType):
            _define_record(cx, ctype, node)
        elif isinstance(node, syntax.Enum) and isinstance(ctype, EnumType):
            (_define_fixed_enum if node.base else _define_enum)(cx, ctype, node)
            ctype.has_enumerators = True
    finally:
        cx.open_tags.pop()
    return ctype


def _named(cx: Context, node: syntax.Record | syntax.Enum, declares: bool) -> Tagged:
    keyword, at, tag = node.token.kind, node.tag or node.token, node.tag.text if node.tag else None
    if tag and (known := cx.scope.tags.get(tag) if declares else cx.scope.find_tag(tag)):
        if known.keyword != keyword:
            message = f"'{keyword} {tag}' does not match the earlier {quoted(known)}"
            raise CompileError(at, message, note(known.at, "it was declared here"))
        return known
    ctype = EnumType(tag, at) if keyword == "enum" else RecordType(keyword, tag, at)
    if tag:
        cx.scope.tags[tag] = ctype
    if cx.scope.is_prototype:
        cx.warning(
            at, "", f"{quoted(ctype)} is declared inside a parameter list, and is not visible outside it"
        )
    return ctype


def _define_record(cx: Context, record: RecordType, node: syntax.Record) -> None:
    found, errors = attributes.read(cx, node.attributes), cx.reporter.errors
    for member in node.members or ():
        with cx.recovering:
            if isinstance(member, syntax.StaticAssert):
                static_assertion(cx, member)
            else:
                with cx.under_extension.when(member.extension):
                    _add_members(cx, record, member)
    if not record.members and cx.reporter.errors == errors:
        cx.extension(record.at, f"{quoted(record)} has no named members")
    for field in record.fields:
        field.is_packed |= "packed" in found.words
        inner = innermost_element(field.type)
        record.has_const_member |= bool(field.quals & CONST)
        record.has_const_member |= isinstance(inner, RecordType) and inner.has_const_member
        record.is_variably_modified |= field.type.is_variably_modified
        _check_flexible(cx, record, field)
    lay_out(record, found.alignment, node.pack)
    record.is_transparent = record.is_union and "transparent_union" in found.words
    if record.size > MAX_TYPE_SIZE:
        raise CompileError(
            record.at, f"the size of {quoted(record)} is past the limit of {MAX_TYPE_SIZE} bytes"
        )


def _check_flexible(cx: Context, record: RecordType, field: Field) -> None:
    if isinstance(field.type, RecordType) and field.type.has_flexible_member:
        record.has_flexible_member |= record.is_union
        if not record.is_union:
            cx.extension(
                field.at, f"ISO C forbids a member of {quoted(field.type)}, which has a flexible member"
            )
    elif not field.type.is_complete:
        record.has_flexible_member = True
        cx.needs_standard(1999, field.at, "flexible array members")
        if record.is_union or field is not record.fields[-1]:
            cx.error(field.at, f"flexible array member '{field.name}' is not at the end of a struct")
        elif all(each.is_padding for each in record.fields[:-1]):
            cx.error(field.at, f"flexible array member '{field.name}' is in a struct with no other members")


def _add_members(cx: Context, record: RecordType, node: syntax.Declaration) -> None:
    what = specifiers.specified(cx, node.specifiers)
    if not node.declared:
        _add_anonymous(cx, record, what)
    for declared in node.declared:
        name = declared.token.text if declared.declarator.name else None
        field = Field(name, Qualified(INVALID), declared.token)
        with cx.recovering:
            field = _field(cx, what, declared)
        record.fields.append(field)
        if field.name:
            _name_member(cx, record, field.name, (field,))


def _add_anonymous(cx: Context, record: RecordType, what: Specified) -> None:
    inner, at = what.base.type, what.node.token
    if not isinstance(inner, RecordType) or inner.tag or not isinstance(what.node.types[0], syntax.Record):
        if inner is not INVALID:
            cx.violation(at, "", "declaration does not declare anything")
        return
    cx.needs_standard(2011, at, "anonymous structs and unions")
    field = Field(None, what.base, at)
    field.requested_alignment = what.alignment
    record.fields.append(field)
    for name, path in inner.members.items():
        _name_member(cx, record, name, (field, *path))


def _name_member(cx: Context, record: RecordType, name: str, path: tuple[Field, ...]) -> None:
    earlier = record.members.setdefault(name, path)
    if earlier is not path:
        cx.error(
            path[-1].at, f"duplicate member '{name}'", note(earlier[-1].at, "it was first declared here")
        )


def _field(cx: Context, what: Specified, node: syntax.Declared) -> Field:
    declared, found, _ = derived(cx, what, node.declarator)
    ctype, at = declared.type, node.token
    name = at.text if node.declarator.name else None
    subject = f"'{name}'" if name else "without a name"
    if isinstance(ctype, FunctionType):
        raise CompileError(at, f"member {subject} is declared as a function")
    if not (ctype.is_complete or isinstance(ctype, ArrayType)):
        raise CompileError(at, f"member {subject} has the incomplete type {quoted(ctype)}")
    if ctype.is_variably_modified:
        cx.extension(at, "ISO C forbids members of variably modified type")
    refuse_global(declared.quals, at)
    field = Field(name, declared, at)
    if node.width and ctype is not INVALID:
        specifiers.refuse_alignas(what, "a bit-field")
        field.bit_width = _bit_width(cx, field, node.width, subject)
    field.is_packed = "packed" in found.words
    field.requested_alignment = specifiers.requested_alignment(what, ctype, found)
    return field


def _bit_width(cx: Context, field: Field, node: syntax.Expression, subject: str) -> int:
    ctype = field.type
    if not isinstance(ctype, IntegerType):
        raise CompileError(field.at, f"bit-field {subject} has type {quoted(ctype)}, not an integer type")
    if field.quals & ATOMIC:
        raise CompileError(field.at, f"bit-field {subject} cannot be '_Atomic'")
    if ctype not in (INT, UINT, BOOL):
        cx.needs_standard(1999, field.at, f"bit-fields of type {quoted(ctype)}")
    width = integer_constant(cx, node, f"the width of bit-field {subject}").value
    least = 1 if field.name else 0
    if not least <= width <= ctype.width:
        message = f"the width of bit-field {subject} is {width}, and must be from {least} to {ctype.width}"
        raise CompileError(node.token, message)
    return width


def _fix_underlying(cx: Context, enum: EnumType, node: syntax.Enum) -> None:
    at = node.tag or node.token
    if node.base is None:
        if node.enumerators and enum.is_complete and not enum.has_enumerators:
            raise CompileError(at, f"{quoted(enum)} was declared with a fixed type, which must be repeated")
        return
    base = specifiers.specified(cx, node.base).base.type
    if base is INVALID:
        raise Cascade
    if type(base) is not IntegerType or base is BOOL:
        raise CompileError(node.base.token, f"an enum with the type {quoted(base)} is not supported")
    if enum.is_complete and enum.underlying is not base:
        raise CompileError(at, f"{quoted(enum)} was declared with the type {quoted(enum.underlying)}")
    enum.complete(base)


def _define_fixed_enum(cx: Context, enum: EnumType, node: syntax.Enum) -> None:
    value = -1
    for each in node.enumerators or ():
        at, name = each.token, each.token.text
        with cx.recovering:
            subject = f"the value of enumerator '{name}'"
            value = integer_constant(cx, each.value, subject).value if each.value else value + 1
            cx.bind(name, Enumerator(at, enum, enum.wrap(value), enum))
            if not enum.minimum <= value <= enum.maximum:
                raise CompileError(at, f"{subject} does not fit in {quoted(enum.underlying)}")
        cx.declare_invalid(at)


def _define_enum(cx: Context, enum: EnumType, node: syntax.Enum) -> None:
    values: dict[str, Enumerator] = {}
    value = -1
    for each in node.enumerators or ():
        at, name = each.token, each.token.text
        value += 1
        with cx.recovering:
            if each.value:
                value = integer_constant(cx, each.value, f"the value of enumerator '{name}'").value
            elif value in (1 << 31, 1 << 32, 1 << 63, 1 << 64):
                raise CompileError(at, f"overflow in the value of enumerator '{name}'")
        fits = INT.minimum <= value <= INT.maximum
        if not (fits or cx.is_c23):
            cx.extension(at, "ISO C restricts enumerator values to the range of 'int'")
        with cx.recovering:
            entry = Enumerator(at, INT if fits else _holder([value], INT.size), value, enum)
            cx.bind(name, entry)
            values[name] = entry
    numbers = [each.value for each in values.values()] or [0]
    enum.complete(_underlying(cx, node, numbers))
    all_are_wide = cx.is_c23 and any(entry.type is not INT for entry in values.values())
    for name, entry in values.items():
        if entry.type is not INT or all_are_wide:
            cx.scope.names[name] = Enumerator(entry.at, enum, enum.wrap(entry.value), enum)


def _underlying(cx: Context, node: syntax.Enum, values: Sequence[int]) -> IntegerType:
    found = attributes.read(cx, node.attributes)
    base = attributes.retyped(cx, INT, found)
    if not isinstance(base, IntegerType):
        raise CompileError(found.retyping[-1].token, "an enum cannot be a vector")
    least_size = base.size
    holder = _holder(values, 1 if "packed" in found.words else least_size)
    if found.retyping and holder.size > least_size:
        cx.error(found.retyping[0].token, "this mode is too small for the enumerators")
    return holder


def _holder(values: Sequence[int], least_size: int) -> IntegerType:
    """The smallest type that holds the values, or failing that the largest. It is unsigned if it can be."""
    lowest, highest = min(values), max(values)
    candidates = [integer_of_size(size, signed=lowest < 0) for size in (1, 2, 4, 8) if size >= least_size]
    return next(
        (each for each in candidates if each.minimum <= lowest and highest <= each.maximum), candidates[-1]
    )
