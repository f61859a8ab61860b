"""The grammar of expressions (C11 6.5)."""

from toolchain.frontend.parse import syntax as s
from toolchain.frontend.parse.context import Context, Rules, appended, nothing, one, second
from toolchain.support.tokens import Token

BINARY_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_ASSIGNMENTS = ("=", "*=", "/=", "%=", "+=", "-=", "<<=", ">>=", "&=", "^=", "|=")


def rules(context: Context) -> Rules:
    return _primary(context) | _postfix(context) | _unary(context) | _operators(context)


def _primary(context: Context) -> Rules:
    def statements(token: Token, body: s.Block, _: Token) -> s.StatementExpression:
        context.extension(token, "statements inside an expression")
        return s.StatementExpression(token, body)

    return {
        "name: IDENTIFIER": None,
        "name: TYPEDEF_NAME": None,
        "strings: STRING": lambda token: s.String(token, [token]),
        "strings: strings STRING": _longer_string,
        # A primary expression is a postfix one at once, which saves every operand a reduction.
        "postfix: IDENTIFIER": s.Name,
        "postfix: NUMBER": s.Number,
        "postfix: NAMED_CONSTANT": s.NamedConstant,
        "postfix: CHARACTER": s.Character,
        "postfix: strings": None,
        "postfix: '(' expression ')'": lambda token, inner, _: s.Parenthesized(token, inner),
        "postfix: '(' block ')'": statements,
        "postfix: '_Generic' '(' assignment ',' associations ')'": lambda *v: s.Generic(v[0], v[2], v[4]),
        "associations: association": one,
        "associations: associations ',' association": appended,
        "association: type_name ':' assignment": lambda type, _, value: s.Association(
            type.token, type, value
        ),
        "association: 'default' ':' assignment": lambda token, _, value: s.Association(token, None, value),
        "typed_builtin: '__builtin_va_arg'": None,
        "typed_builtin: '__builtin_convertvector'": None,
        "postfix: typed_builtin '(' assignment ',' type_name ')'": lambda *v: s.TypedBuiltin(
            v[0], v[2], v[4]
        ),
        "postfix: '__builtin_offsetof' '(' type_name ',' member_path ')'": (
            lambda *v: s.OffsetOf(v[0], v[2], v[4])
        ),
        "member_path: name": lambda name: [s.FieldDesignator(name)],
        "member_path: member_path designator": appended,
        "postfix: '__builtin_types_compatible_p' '(' type_name ',' type_name ')'": (
            lambda *v: s.TypesCompatible(v[0], v[2], v[4])
        ),
    }


def _postfix(context: Context) -> Rules:
    def literal(token: Token, type: s.TypeName, _: Token, items: s.InitializerList) -> s.CompoundLiteral:
        context.extension(token, "compound literals", since=1999)
        return s.CompoundLiteral(token, type, items)

    return {
        "postfix: postfix '[' expression ']'": lambda base, token, index, _: s.Subscript(token, base, index),
        "postfix: postfix '(' ')'": lambda callee, *_: s.Call(callee.token, callee, ()),
        "postfix: postfix '(' arguments ')'": lambda *v: s.Call(v[0].token, v[0], v[2]),
        "postfix: postfix '.' name": lambda base, token, name: s.Member(token, base, name),
        "postfix: postfix '->' name": lambda base, token, name: s.Member(token, base, name),
        "postfix: postfix '++'": lambda operand, token: s.Postfix(token, operand),
        "postfix: postfix '--'": lambda operand, token: s.Postfix(token, operand),
        "postfix: '(' type_name ')' initializer_list": literal,
        "arguments: assignment": one,
        "arguments: arguments ',' assignment": appended,
    }


def _unary(context: Context) -> Rules:
    def label_address(token: Token, label: Token) -> s.LabelAddress:
        context.extension(token, "taking the address of a label")
        return s.LabelAddress(label)

    def alignment_of_value(token: Token, operand: s.Expression) -> s.SizeOf:
        if token.text == "_Alignof":
            context.extension(token, "'_Alignof' of an expression")
        return s.SizeOf(token, operand)

    def begin_extension(token: Token) -> Token:
        context.extension_depth += 1
        return token

    def extended(token: Token, operand: s.Expression) -> s.Unary:
        context.extension_depth -= 1
        return s.Unary(token, operand)

    prefixes = ("++", "--", "&", "*", "+", "-", "~", "!", "__real__", "__imag__")
    return {
        "unary: postfix": None,
        **{f"unary: '{operator}' cast": s.Unary for operator in prefixes},
        "unary: '&&' name": label_address,
        "unary: 'sizeof' unary": s.SizeOf,
        "unary: 'sizeof' '(' type_name ')'": lambda *v: s.SizeOf(v[0], v[2]),
        "unary: '_Alignof' unary": alignment_of_value,
        "unary: '_Alignof' '(' type_name ')'": lambda *v: s.SizeOf(v[0], v[2]),
        "unary: extension cast": extended,
        "extension: '__extension__'": begin_extension,
        "cast: unary": None,
        "cast: '(' type_name ')' cast": lambda token, type, _, operand: s.Cast(token, type, operand),
    }


def _operators(context: Context) -> Rules:
    """`?:` and `=` group to the right, but are gathered from the left: a chain of them is not nesting."""

    def no_middle(token: Token, _: Token) -> tuple[Token, None]:
        context.extension(token, "omitting the middle term of '?:'")
        return token, None

    operators = [operator for level in BINARY_LEVELS for operator in level.split()]
    return {
        "binary: cast": None,
        **{f"binary: binary '{operator}' binary": _binary for operator in operators},
        "conditional: binary": None,
        "conditional: choices binary": _conditional,
        "choices: binary choice": lambda *pair: [pair],
        "choices: choices binary choice": lambda choices, *pair: appended(choices, pair),
        "choice: '?' expression ':'": lambda token, then, _: (token, then),
        "choice: '?' ':'": no_middle,
        "assignment: conditional": None,
        "assignment: targets conditional": _assignment,
        "targets: conditional assigner": lambda *pair: [pair],
        "targets: targets conditional assigner": lambda targets, *pair: appended(targets, pair),
        **{f"assigner: '{operator}'": None for operator in _ASSIGNMENTS},
        "expression: assignment": None,
        "expression: expression ',' assignment": _binary,
        "optional_expression:": nothing,
        "optional_expression: expression": None,
        "parenthesized: '(' expression ')'": second,
    }


def _longer_string(string: s.String, piece: Token) -> s.String:
    string.pieces.append(piece)
    return string


def _binary(left: s.Expression, token: Token, right: s.Expression) -> s.Binary:
    return s.Binary(token, left, right)


def _conditional(
    choices: list[tuple[s.Expression, tuple[Token, s.Expression | None]]], result: s.Expression
) -> s.Expression:
    for condition, (token, then) in reversed(choices):
        result = s.Conditional(token, condition, then, result)
    return result


def _assignment(targets: list[tuple[s.Expression, Token]], result: s.Expression) -> s.Expression:
    for target, token in reversed(targets):
        result = s.Assignment(token, target, result)
    return result
