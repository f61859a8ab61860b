"""The grammar of declaration specifiers (C11 6.7.1 to 6.7.5) and of GNU attributes."""

from collections.abc import Sequence

from attrs import evolve

from toolchain.frontend.parse import syntax as s
from toolchain.frontend.parse.context import Context, Rules, appended, nothing, one, second
from toolchain.frontend.parse.keywords import BASIC_TYPES, FUNCTION_SPECIFIERS, QUALIFIERS, STORAGE_CLASSES
from toolchain.support.reporter import FatalError, note
from toolchain.support.tokens import Token

_Part = Token | s.TypedefName | s.Record | s.Enum | s.TypeOf | s.AlignAs | s.Attribute
_Attributes = tuple[Token, list[s.Attribute]]


def rules(context: Context) -> Rules:
    return _lists() | _records(context) | _enums(context) | _attributes()


def no_specifiers(token: Token) -> s.Specifiers:
    return s.Specifiers(token, [], [], [], [], [], [], [])


def refuse_storage(context: Context, specifiers: s.Specifiers, where: str) -> s.Specifiers:
    for token in specifiers.storage + specifiers.function:
        context.reporter.error(token, f"'{token.text}' is not allowed in {where}")
    return (
        evolve(specifiers, storage=[], function=[])
        if specifiers.storage or specifiers.function
        else specifiers
    )


def _lists() -> Rules:
    """A typedef name is a specifier only while the list is `untyped`. After that it is being declared."""
    modifiers = (*STORAGE_CLASSES, *FUNCTION_SPECIFIERS)
    return {
        "specifiers: untyped %prec SHIFT": None,
        "specifiers: typed %prec SHIFT": None,
        "untyped: modifier": _start,
        "untyped: untyped modifier": _add,
        "typed: type_specifier": _start,
        "typed: typedef_name": _start,
        "typed: untyped type_specifier": _add,
        "typed: untyped typedef_name": _add,
        "typed: typed type_specifier": _add_another_type,
        "typed: typed modifier": _add,
        "typedef_name: TYPEDEF_NAME": s.TypedefName,
        **{f"modifier: '{keyword}'": None for keyword in modifiers},
        "modifier: qualifier": None,
        "modifier: attribute_group": None,
        "modifier: '_Alignas' '(' type_name ')'": lambda *v: s.AlignAs(v[0], v[2]),
        "modifier: '_Alignas' '(' conditional ')'": lambda *v: s.AlignAs(v[0], v[2]),
        **{f"qualifier: '{keyword}' %prec SHIFT": None for keyword in QUALIFIERS},
        **{f"type_specifier: '{keyword}'": None for keyword in BASIC_TYPES},
        "type_specifier: 'typeof' parenthesized": s.TypeOf,
        "type_specifier: 'typeof' '(' type_name ')'": lambda *v: s.TypeOf(v[0], v[2]),
        "type_specifier: 'typeof_unqual' parenthesized": s.TypeOf,
        "type_specifier: 'typeof_unqual' '(' type_name ')'": lambda *v: s.TypeOf(v[0], v[2]),
        "type_specifier: '_Atomic' '(' type_name ')'": lambda *v: s.TypeOf(v[0], v[2]),
    }


def _start(part: _Part | _Attributes) -> s.Specifiers:
    first = part if isinstance(part, Token) else part[0] if isinstance(part, tuple) else part.token
    return _add(no_specifiers(first), part)


def _add(specifiers: s.Specifiers, part: _Part | _Attributes) -> s.Specifiers:
    match part:
        case Token(kind=kind) if kind in BASIC_TYPES:
            specifiers.basic.append(part)
        case Token(kind=kind) if kind in QUALIFIERS:
            specifiers.qualifiers.append(part)
        case Token(kind=kind):
            (specifiers.storage if kind in STORAGE_CLASSES else specifiers.function).append(part)
        case s.TypedefName() | s.Record() | s.Enum() | s.TypeOf():
            specifiers.types.append(part)
        case s.AlignAs():
            specifiers.alignments.append(part)
        case _, list(attributes):
            specifiers.attributes.extend(attributes)
    return specifiers


def _add_another_type(specifiers: s.Specifiers, part: _Part) -> s.Specifiers:
    match specifiers.types:
        case [s.Record(keyword, _, [*_]) | s.Enum(keyword, _, [*_])]:
            token = part if isinstance(part, Token) else part.token
            began = note(keyword, f"this '{keyword.text}' needs a ';' after its '}}'")
            raise FatalError(token, f"expected ';' before '{token.text}'", began)
    return _add(specifiers, part)


def _records(context: Context) -> Rules:
    def record(
        token: Token,
        before: Sequence[s.Attribute],
        tag: Token | None,
        _: Token,
        members: list[s.Declaration | s.StaticAssert],
        end: Token,
        after: Sequence[s.Attribute],
    ) -> s.Record:
        return s.Record(token, tag, members, [*before, *after], context.packed.get(end))

    def member(specifiers: s.Specifiers, declared: Sequence[s.Declared]) -> s.Declaration:
        return s.Declaration(specifiers.token, refuse_storage(context, specifiers, "a member"), declared)

    def extra_semicolon(members: list[object], token: Token) -> list[object]:
        context.extension(token, "an extra ';' among members")
        return members

    def unfinished(members: list[object], last: s.Declaration) -> list[object]:
        context.reporter.violation(last.declared[-1].token, "", "no semicolon at end of struct or union")
        return appended(members, last)

    def extended(_: Token, member: s.Declaration | s.StaticAssert) -> s.Declaration | s.StaticAssert:
        context.extension_depth -= 1
        return evolve(member, extension=True) if isinstance(member, s.Declaration) else member

    return {
        "struct_or_union: 'struct'": None,
        "struct_or_union: 'union'": None,
        "tag:": nothing,
        "tag: name": None,
        "type_specifier: struct_or_union optional_attributes name %prec SHIFT": (
            lambda token, attributes, tag: s.Record(token, tag, None, attributes, None)
        ),
        "type_specifier: struct_or_union optional_attributes tag '{' body '}' optional_attributes": record,
        "body: members": None,
        "body: members named_members": unfinished,
        "members:": list,
        "members: members member": appended,
        "members: members ';'": extra_semicolon,
        "member: named_members ';'": None,
        "member: specifiers ';'": lambda specifiers, _: member(specifiers, ()),
        "member: static_assert": None,
        "member: extension member": extended,
        "named_members: specifiers fields": member,
        "fields: field": one,
        "fields: fields ',' field": appended,
        "field: declarator optional_attributes": lambda *v: _field(v[0], v[1], v[0].name, None),
        "field: declarator ':' conditional optional_attributes": lambda *v: _field(
            v[0], v[3], v[0].name, v[2]
        ),
        "field: ':' conditional optional_attributes": lambda *v: _field(
            s.Declarator(None, [], []), v[2], v[0], v[1]
        ),
    }


def _field(
    declarator: s.Declarator, attributes: Sequence[s.Attribute], token: Token, width: s.Expression | None
) -> s.Declared:
    declarator.attributes.extend(attributes)
    return s.Declared(token, declarator, width=width)


def _enums(context: Context) -> Rules:
    def enumerator(name: Token, value: s.Expression | None) -> s.Enumerator:
        context.scopes.declare(name.text)
        return s.Enumerator(name, value)

    def enum_base(colon: Token, specifiers: s.Specifiers, _: Token) -> s.Specifiers:
        context.extension(colon, "an enum with a fixed type", since=2023)
        return refuse_storage(context, specifiers, "the type of an enum")

    def last_comma(enumerators: list[s.Enumerator], comma: Token) -> list[s.Enumerator]:
        context.extension(comma, "a comma after the last enumerator", since=1999)
        return enumerators

    return {
        "type_specifier: 'enum' optional_attributes name %prec SHIFT": (
            lambda token, attributes, tag: s.Enum(token, tag, None, attributes)
        ),
        "type_specifier: 'enum' optional_attributes tag '{' enumeration '}' optional_attributes": (
            lambda *v: s.Enum(v[0], v[2], v[4], [*v[1], *v[6]])
        ),
        "type_specifier: 'enum' optional_attributes tag enum_base %prec SHIFT": (
            lambda *v: s.Enum(v[0], v[2], None, v[1], v[3])
        ),
        "type_specifier: 'enum' optional_attributes tag enum_base '{' enumeration '}' optional_attributes": (
            lambda *v: s.Enum(v[0], v[2], v[5], [*v[1], *v[7]], v[3])
        ),
        "enum_base: START_OF_BASE specifiers END_OF_BASE": enum_base,  # `terminals.py` finds those
        "enumeration: enumerators": None,
        "enumeration: enumerators ','": last_comma,
        "enumerators: enumerator": one,
        "enumerators: enumerators ',' enumerator": appended,
        "enumerator: name optional_attributes": lambda name, _: enumerator(name, None),
        "enumerator: name optional_attributes '=' conditional": lambda *v: enumerator(v[0], v[3]),
    }


def _attributes() -> Rules:
    return {
        "optional_attributes: %prec SHIFT": tuple,
        "optional_attributes: attributes %prec SHIFT": None,
        "attributes: attribute_group": lambda group: group[1],
        "attributes: attributes attribute_group": _more_attributes,
        "attribute_group: '__attribute__' '(' '(' attribute_list ')' ')'": (
            lambda *v: (v[0], [attribute for attribute in v[3] if attribute])
        ),
        "attribute_list: attribute": one,
        "attribute_list: attribute_list ',' attribute": appended,
        "attribute:": nothing,
        "attribute: attribute_name": _attribute,
        "attribute: attribute_name attribute_arguments": _attribute,
        "attribute_name: name": None,
        "attribute_name: qualifier": None,
        "attribute_arguments: '(' ')'": lambda *_: (),
        "attribute_arguments: '(' arguments ')'": second,
        "attribute_arguments: '(' TYPEDEF_NAME ')'": lambda _, name, __: [s.Name(name)],
    }


def _more_attributes(attributes: list[s.Attribute], group: _Attributes) -> list[s.Attribute]:
    attributes += group[1]
    return attributes


def _attribute(token: Token, arguments: Sequence[s.Expression] = ()) -> s.Attribute:
    name = token.text if token.kind == "identifier" else token.kind
    is_wrapped = name.startswith("__") and name.endswith("__")
    return s.Attribute(token, name[2:-2] if is_wrapped else name, arguments)
