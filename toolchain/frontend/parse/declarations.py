"""The grammar of declarations, initialisers and function definitions (C11 6.7, 6.7.9 and 6.9)."""

from collections.abc import Sequence
from typing import NamedTuple

from attrs import evolve

from toolchain.frontend.parse import syntax as s
from toolchain.frontend.parse.context import TYPEDEF_NAME, Context, Mismatch, Rules, appended, one
from toolchain.frontend.parse.declarators import with_attributes
from toolchain.frontend.parse.specifiers import no_specifiers
from toolchain.support.tokens import Token


class _Declaring(NamedTuple):
    """A declaration that has not reached its semicolon."""

    specifiers: s.Specifiers
    declared: list[s.Declared]


class _FunctionHead(NamedTuple):
    name: Token
    specifiers: s.Specifiers
    declarator: s.Declarator
    old_parameters: list[s.Declaration]
    scope: int


def rules(context: Context) -> Rules:
    return _externals(context) | _declarations(context) | _initializers(context) | _functions(context)


def _externals(context: Context) -> Rules:
    def extended(_: Token, item: s.ExternalDeclaration) -> s.ExternalDeclaration:
        context.extension_depth -= 1
        return evolve(item, extension=True) if isinstance(item, s.Declaration) else item

    return {
        "external: definition": None,
        "external: 'asm' '(' strings ')' ';'": lambda *v: s.Asm(v[0], v[2]),
        "external: ';'": lambda token: context.extension(token, "an extra ';' outside a function"),
        "definition: declaration": None,
        "definition: static_assert": None,
        "definition: function": None,
        "definition: extension definition": extended,
        # The parser puts this before an external declaration that starts with its declarator.
        "specifiers: IMPLICIT_INT": no_specifiers,
    }


def _declarations(context: Context) -> Rules:
    def declare(
        declaring: _Declaring, declared: s.Declared, attributes: Sequence[s.Attribute] = ()
    ) -> _Declaring:
        storage = declaring.specifiers.storage
        is_typedef = storage and any(token.kind == "typedef" for token in storage)
        context.scopes.declare(declared.token.text, TYPEDEF_NAME if is_typedef else "identifier")
        declared.declarator.attributes.extend(attributes)
        declaring.declared.append(declared)
        return declaring

    def without_message(token: Token, _: Token, condition: s.Expression, *rest: Token) -> s.StaticAssert:
        context.extension(token, "'_Static_assert' without a message", since=2023)
        return s.StaticAssert(token, condition, None)

    return {
        "declaration: specifiers ';'": lambda specifiers, _: s.Declaration(specifiers.token, specifiers, ()),
        "declaration: initialized ';'": lambda v, _: s.Declaration(
            v.specifiers.token, v.specifiers, v.declared
        ),
        # The specifiers travel along the list, since each name is in scope from the end of its declarator.
        "declaring: specifiers declared": lambda specifiers, declared: declare(
            _Declaring(specifiers, []), declared
        ),
        "declaring: initialized ',' optional_attributes declared": lambda *v: declare(v[0], v[3], v[2]),
        "initialized: declaring": None,
        "initialized: declaring '=' initializer": _initialize,
        "declared: declarator": lambda declarator: s.Declared(declarator.name, declarator),
        "declared: declarator attributes": lambda *v: s.Declared(v[0].name, with_attributes(v[0], v[1])),
        "declared: declarator 'asm' '(' strings ')' optional_attributes": (
            lambda *v: s.Declared(v[0].name, with_attributes(v[0], v[5]), asm_label=v[3])
        ),
        "static_assert: '_Static_assert' '(' conditional ',' strings ')' ';'": (
            lambda *v: s.StaticAssert(v[0], v[2], v[4])
        ),
        "static_assert: '_Static_assert' '(' conditional ')' ';'": without_message,
    }


def _initialize(declaring: _Declaring, _: Token, initializer: s.Initializer) -> _Declaring:
    declaring.declared[-1] = evolve(declaring.declared[-1], initializer=initializer)
    return declaring


def _initializers(context: Context) -> Rules:
    def empty(token: Token, _: Token) -> s.InitializerList:
        context.extension(token, "empty initializer braces", since=2023)
        return s.InitializerList(token, ())

    def designated(path: list[s.Designator], _: Token, value: s.Initializer) -> s.Designated:
        context.extension(path[0].token, "designators", since=1999)
        return s.Designated(path[0].token, path, value)

    def obsolete(designator: s.Designator, value: s.Initializer) -> s.Designated:
        context.extension(designator.token, "a designator without '='")
        return s.Designated(designator.token, [designator], value)

    def index_range(
        token: Token, first: s.Expression, dots: Token, last: s.Expression, _: Token
    ) -> s.Designator:
        context.extension(dots, "a range of elements to initialize")
        return s.IndexDesignator(token, first, last)

    return {
        "initializer: assignment": None,
        "initializer: initializer_list": None,
        "initializer_list: '{' '}'": empty,
        "initializer_list: '{' elements '}'": lambda *v: s.InitializerList(v[0], v[1]),
        "initializer_list: '{' elements ',' '}'": lambda *v: s.InitializerList(v[0], v[1]),
        "elements: element": one,
        "elements: elements ',' element": appended,
        "element: initializer": None,
        "element: designators '=' initializer": designated,
        "element: index initializer": obsolete,
        "element: name ':' initializer": lambda name, _, value: obsolete(s.FieldDesignator(name), value),
        "designators: designator": one,
        "designators: designators designator": appended,
        "designator: '.' name": lambda _, name: s.FieldDesignator(name),
        "designator: index": None,
        "index: '[' conditional ']'": lambda token, first, _: s.IndexDesignator(token, first, None),
        "index: '[' conditional '...' conditional ']'": index_range,
    }


def _functions(context: Context) -> Rules:
    scopes = context.scopes

    def head(specifiers: s.Specifiers, declarator: s.Declarator, is_old_style: bool = False) -> _FunctionHead:
        function = declarator.derivations[-1] if declarator.derivations else None
        if not (declarator.name and isinstance(function, s.FunctionOf)) or (
            is_old_style and not function.names
        ):
            raise Mismatch
        scopes.declare(declarator.name.text)
        scope = scopes.open()
        for name in context.prototype_names.get(function.token, ()):
            scopes.declare(name)
        return _FunctionHead(declarator.name, specifiers, declarator, [], scope)

    def definition(head: _FunctionHead, body: s.Block) -> s.FunctionDefinition:
        scopes.close(head.scope)
        return s.FunctionDefinition(head.name, head.specifiers, head.declarator, head.old_parameters, body)

    return {
        "function: head block": definition,
        "function: old_declarations block": definition,
        "head: specifiers declarator": head,
        "old_head: specifiers declarator %prec SHIFT": lambda *v: head(v[0], v[1], is_old_style=True),
        "old_declarations: old_head declaration": _old_parameter,
        "old_declarations: old_declarations declaration": _old_parameter,
    }


def _old_parameter(head: _FunctionHead, declaration: s.Declaration) -> _FunctionHead:
    head.old_parameters.append(declaration)
    return head
