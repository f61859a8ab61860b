"""The syntax tree: what was written, with no types and no names resolved.

Every node's `token` is where a diagnostic about it points. An operator is its token's `kind`.
The parser bounds the depth of true nesting by `MAX_NESTING`. Chains that are flat in the source have any
length, so walk them with a loop: `a + b + ...`, `a.b.c...`, `a = b = ...`, `a ? b : c ? ...`, `else if`.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from toolchain.support.tokens import Token

MAX_NESTING = 2500

# Expressions


class Name(NamedTuple):
    token: Token


class Number(NamedTuple):
    token: Token


class Character(NamedTuple):
    token: Token


class String(NamedTuple):
    token: Token
    pieces: list[Token]  # adjacent literals, `token` first


class Parenthesized(NamedTuple):
    token: Token
    inner: "Expression"


class Unary(NamedTuple):
    """`+ - ! ~ * & ++ --` as prefixes, and `__extension__`, `__real__` and `__imag__`."""

    token: Token
    operand: "Expression"


class Postfix(NamedTuple):
    token: Token
    operand: "Expression"


class Binary(NamedTuple):
    """Including `&&`, `||` and the comma."""

    token: Token
    left: "Expression"
    right: "Expression"


class Assignment(NamedTuple):
    token: Token
    target: "Expression"
    value: "Expression"


class Conditional(NamedTuple):
    token: Token
    condition: "Expression"
    then: "Expression | None"  # absent in `a ?: b`
    otherwise: "Expression"


class Cast(NamedTuple):
    token: Token
    type: "TypeName"
    operand: "Expression"


class SizeOf(NamedTuple):
    """`sizeof` or `_Alignof`."""

    token: Token
    operand: "Expression | TypeName"


class Call(NamedTuple):
    token: Token  # the callee's
    callee: "Expression"
    arguments: "Sequence[Expression]"


class Subscript(NamedTuple):
    token: Token
    base: "Expression"
    subscript: "Expression"


class Member(NamedTuple):
    token: Token  # `.` or `->`
    base: "Expression"
    name: Token


class CompoundLiteral(NamedTuple):
    token: Token
    type: "TypeName"
    initializer: "InitializerList"


class Association(NamedTuple):
    token: Token
    type: "TypeName | None"  # None for `default`
    value: "Expression"


class Generic(NamedTuple):
    token: Token
    control: "Expression"
    associations: list[Association]


class StatementExpression(NamedTuple):
    token: Token
    body: "Block"


class LabelAddress(NamedTuple):
    token: Token  # the label


class TypedBuiltin(NamedTuple):
    """`__builtin_va_arg` or `__builtin_convertvector`, of a value and a type."""

    token: Token
    operand: "Expression"
    type: "TypeName"


class OffsetOf(NamedTuple):
    token: Token
    type: "TypeName"
    path: "list[Designator]"


class TypesCompatible(NamedTuple):
    token: Token
    first: "TypeName"
    second: "TypeName"


# Initialisers


class FieldDesignator(NamedTuple):
    token: Token  # the member's name


class IndexDesignator(NamedTuple):
    token: Token
    first: "Expression"
    last: "Expression | None"  # in `[first ... last]`


class Designated(NamedTuple):
    token: Token
    path: "list[Designator]"
    value: "Initializer"


class InitializerList(NamedTuple):
    token: Token
    items: "Sequence[Initializer | Designated]"


# Types


class Attribute(NamedTuple):
    token: Token
    name: str  # without the underscores of `__packed__`
    arguments: "Sequence[Expression]"  # a bare word, such as the `printf` of `format`, is a Name


class TypedefName(NamedTuple):
    token: Token


class Record(NamedTuple):
    token: Token  # `struct` or `union`
    tag: Token | None
    members: "Sequence[Declaration | StaticAssert] | None"  # None without braces
    attributes: Sequence[Attribute]  # from after the keyword and after the closing brace
    pack: int | None  # the `#pragma pack` in force


class Enumerator(NamedTuple):
    token: Token
    value: "Expression | None"


class Enum(NamedTuple):
    token: Token
    tag: Token | None
    enumerators: list[Enumerator] | None
    attributes: Sequence[Attribute]


class TypeOf(NamedTuple):
    """`typeof(...)` or `_Atomic(...)`."""

    token: Token
    operand: "Expression | TypeName"


class AlignAs(NamedTuple):
    token: Token
    operand: "Expression | TypeName"


class Specifiers(NamedTuple):
    """Sorted by sort and otherwise unchecked. With no `basic` and no `types`, `int` is implicit."""

    token: Token
    storage: list[Token]  # typedef extern static auto register _Thread_local
    qualifiers: list[Token]  # const volatile restrict _Atomic __global
    function: list[Token]  # inline _Noreturn
    basic: list[Token]  # void char short int long float double signed unsigned _Bool _Complex __auto_type...
    types: list[TypedefName | Record | Enum | TypeOf]
    alignments: list[AlignAs]
    attributes: list[Attribute]


class PointerTo(NamedTuple):
    token: Token
    qualifiers: Sequence[Token]


class ArrayOf(NamedTuple):
    token: Token
    length: "Expression | None"
    qualifiers: Sequence[Token]  # `static` among them, and `*` for `[*]`


class Parameter(NamedTuple):
    token: Token
    specifiers: Specifiers
    declarator: "Declarator"


class FunctionOf(NamedTuple):
    token: Token
    parameters: list[Parameter] | None  # None without a prototype; `(void)` is one parameter
    variadic: bool
    names: Sequence[Token]  # of an old-style `f(a, b)`


class Declarator(NamedTuple):
    name: Token | None
    derivations: "list[Derivation]"  # apply in order to the specifiers' type: `*a[3]` is pointer, array
    attributes: list[Attribute]  # from anywhere in it, before it or after it


class TypeName(NamedTuple):
    token: Token
    specifiers: Specifiers
    declarator: Declarator


# Declarations


class Declared(NamedTuple):
    token: Token  # the name, or the colon of an unnamed bit-field
    declarator: Declarator
    initializer: "Initializer | None" = None
    asm_label: String | None = None
    width: "Expression | None" = None  # of a bit-field


class Declaration(NamedTuple):
    token: Token
    specifiers: Specifiers
    declared: Sequence[Declared]
    extension: bool = False  # after `__extension__`


class StaticAssert(NamedTuple):
    token: Token
    condition: "Expression"
    message: String | None


class FunctionDefinition(NamedTuple):
    token: Token  # the name
    specifiers: Specifiers
    declarator: Declarator
    old_parameters: Sequence[Declaration]
    body: "Block"


# Statements


class Block(NamedTuple):
    token: Token
    items: "Sequence[BlockItem]"
    end: Token


class ExpressionStatement(NamedTuple):
    token: Token  # the semicolon
    value: "Expression | None"


class If(NamedTuple):
    token: Token
    condition: "Expression"
    then: "Statement"
    otherwise: "Statement | None"


class Switch(NamedTuple):
    token: Token
    value: "Expression"
    body: "Statement"


class While(NamedTuple):
    token: Token
    condition: "Expression"
    body: "Statement"


class DoWhile(NamedTuple):
    token: Token
    body: "Statement"
    condition: "Expression"


class For(NamedTuple):
    token: Token
    start: ExpressionStatement | Declaration | StaticAssert
    condition: "Expression | None"
    step: "Expression | None"
    body: "Statement"


class Label(NamedTuple):
    token: Token  # the name
    attributes: Sequence[Attribute]


class Case(NamedTuple):
    token: Token
    first: "Expression | None"  # None for `default`
    last: "Expression | None"  # in `case first ... last`


class Labelled(NamedTuple):
    """Labels in a row share one node. Before a declaration or a `}`, the body is an empty statement."""

    token: Token
    labels: list[Label | Case]
    body: "Statement"


class Goto(NamedTuple):
    token: Token
    label: Token


class ComputedGoto(NamedTuple):
    token: Token
    target: "Expression"


class Jump(NamedTuple):
    token: Token  # `break` or `continue`


class Return(NamedTuple):
    token: Token
    value: "Expression | None"


class AsmOperand(NamedTuple):
    token: Token
    constraint: String
    value: "Expression"


class Asm(NamedTuple):
    token: Token
    template: String
    outputs: Sequence[AsmOperand] = ()
    inputs: Sequence[AsmOperand] = ()
    clobbers: Sequence[String] = ()
    labels: Sequence[Token] = ()


class LocalLabels(NamedTuple):
    token: Token  # `__label__`
    names: list[Token]


Expression: TypeAlias = (
    Name | Number | Character | String | Parenthesized | Unary | Postfix | Binary | Assignment | Conditional
    | Cast | SizeOf | Call | Subscript | Member | CompoundLiteral | Generic | StatementExpression
    | LabelAddress | TypedBuiltin | OffsetOf | TypesCompatible
)  # fmt: skip
Initializer: TypeAlias = Expression | InitializerList
Designator: TypeAlias = FieldDesignator | IndexDesignator
Derivation: TypeAlias = PointerTo | ArrayOf | FunctionOf
Statement: TypeAlias = (
    Block | ExpressionStatement | If | Switch | While | DoWhile | For | Labelled | Goto | ComputedGoto
    | Jump | Return | Asm
)  # fmt: skip
BlockItem: TypeAlias = Statement | Declaration | StaticAssert | FunctionDefinition | LocalLabels
ExternalDeclaration: TypeAlias = Declaration | StaticAssert | FunctionDefinition | Asm
