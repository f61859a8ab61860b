"""The grammar of declarators and type names (C11 6.7.6 and 6.7.7)."""

from collections.abc import Sequence

from toolchain.frontend.parse import syntax as s
from toolchain.frontend.parse.context import Context, Rules, appended, one, second
from toolchain.frontend.parse.specifiers import refuse_storage
from toolchain.support.reporter import FatalError
from toolchain.support.tokens import Token

_Qualifiers = Sequence[Token | tuple[Token, list[s.Attribute]]]  # attribute groups may stand among them


def rules(context: Context) -> Rules:
    return _declarators(context) | _arrays(context) | _parameters(context)


def with_attributes(declarator: s.Declarator, attributes: Sequence[s.Attribute]) -> s.Declarator:
    declarator.attributes.extend(attributes)
    return declarator


def _declarators(context: Context) -> Rules:
    def type_name(specifiers: s.Specifiers, declarator: s.Declarator | None = None) -> s.TypeName:
        specifiers = refuse_storage(context, specifiers, "a type name")
        return s.TypeName(specifiers.token, specifiers, declarator or _unnamed())

    return {
        "declarator: direct": None,
        "declarator: '*' qualifiers declarator": _pointer,
        "direct: name": lambda name: s.Declarator(name, [], []),
        "direct: '(' declarator ')'": second,
        "direct: '(' attributes declarator ')'": lambda *v: _with_inner(v[2], v[1]),
        "direct: direct suffix": _derive,
        "direct: direct old_parameters": _derive,
        "abstract: direct_abstract": None,
        "abstract: '*' qualifiers %prec SHIFT": lambda *v: _pointer(v[0], v[1], _unnamed()),
        "abstract: '*' qualifiers abstract": _pointer,
        "direct_abstract: '(' abstract ')'": second,
        "direct_abstract: '(' attributes abstract ')'": lambda *v: _with_inner(v[2], v[1]),
        "direct_abstract: suffix": lambda suffix: _derive(_unnamed(), suffix),
        "direct_abstract: direct_abstract suffix": _derive,
        "qualifiers:": list,
        "qualifiers: qualifiers qualifier": appended,
        "qualifiers: qualifiers attribute_group": appended,
        "type_name: specifiers": type_name,
        "type_name: specifiers abstract": type_name,
    }


def _arrays(context: Context) -> Rules:
    def array(token: Token, qualifiers: _Qualifiers, length: s.Expression | None) -> s.ArrayOf:
        words = [each for each in qualifiers if isinstance(each, Token)]
        if words:
            context.extension(words[0], f"'{words[0].text}' in an array declarator", since=1999)
        return s.ArrayOf(token, length, words)

    return {
        "suffix: '[' qualifiers ']'": lambda *v: array(v[0], v[1], None),
        "suffix: '[' qualifiers assignment ']'": lambda *v: array(v[0], v[1], v[2]),
        "suffix: '[' qualifiers '*' ']'": lambda *v: array(v[0], [*v[1], v[2]], None),
        "suffix: '[' qualifiers 'static' qualifiers assignment ']'": (
            lambda *v: array(v[0], [*v[1], v[2], *v[3]], v[4])
        ),
    }


def _parameters(context: Context) -> Rules:
    scopes = context.scopes

    def function(
        token: Token, mark: int, parameters: list[s.Parameter] | None, variadic: bool = False
    ) -> s.FunctionOf:
        context.prototype_names[token] = scopes.close(mark)
        return s.FunctionOf(token, parameters, variadic, ())

    def only_variadic(token: Token, mark: int, dots: Token, _: Token) -> s.FunctionOf:
        if context.year < 2023:
            context.reporter.error(dots, "before C23, '...' needs a named parameter before it")
        return function(token, mark, [], variadic=True)

    def parameter(
        specifiers: s.Specifiers,
        declarator: s.Declarator | None = None,
        attributes: Sequence[s.Attribute] = (),
    ) -> s.Parameter:
        declarator = with_attributes(declarator or _unnamed(), attributes)
        if declarator.name:
            scopes.declare(declarator.name.text)
        return s.Parameter(declarator.name or specifiers.token, specifiers, declarator)

    return {
        # In a parameter, `int (T)` is a function that takes a T, and does not declare T (6.7.6.3).
        "prototype: %prec PROTOTYPE": scopes.open,
        "suffix: '(' prototype ')'": lambda *v: function(v[0], v[1], None),
        "suffix: '(' prototype parameters ')'": lambda *v: function(v[0], v[1], v[2]),
        "suffix: '(' prototype parameters ',' '...' ')'": lambda *v: function(
            v[0], v[1], v[2], variadic=True
        ),
        "suffix: '(' prototype '...' ')'": only_variadic,
        "parameters: parameter": one,
        "parameters: parameters ',' parameter": appended,
        "parameter: specifiers": parameter,
        "parameter: specifiers declarator optional_attributes": parameter,
        "parameter: specifiers abstract optional_attributes": parameter,
        "old_parameters: '(' identifiers ')'": lambda token, names, _: s.FunctionOf(
            token, None, False, names
        ),
        "identifiers: IDENTIFIER": one,
        "identifiers: identifiers ',' IDENTIFIER": appended,
    }


def _with_inner(declarator: s.Declarator, attributes: Sequence[s.Attribute]) -> s.Declarator:
    """Before a `*`, a promise about calls is made of what is pointed to, and not of the declared name."""
    if declarator.derivations and isinstance(declarator.derivations[0], s.PointerTo):
        attributes = [each for each in attributes if each.name not in ("noreturn", "const", "pure")]
    return with_attributes(declarator, attributes)


def _unnamed() -> s.Declarator:
    return s.Declarator(None, [], [])


def _derive(declarator: s.Declarator, derivation: s.Derivation) -> s.Declarator:
    if len(declarator.derivations) == s.MAX_NESTING:
        raise FatalError(derivation.token, f"the declarator is nested past the limit of {s.MAX_NESTING}")
    declarator.derivations.insert(0, derivation)
    return declarator


def _pointer(token: Token, qualifiers: _Qualifiers, declarator: s.Declarator) -> s.Declarator:
    words = []
    for qualifier in qualifiers:
        if isinstance(qualifier, Token):
            words.append(qualifier)
        else:
            _with_inner(declarator, qualifier[1])
    return _derive(declarator, s.PointerTo(token, words))
