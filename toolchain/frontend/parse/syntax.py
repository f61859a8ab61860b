"""The syntax tree: what was written, with no types and no names resolved.

Every node's `token` is where a diagnostic about it points. An operator is its token's `kind`.
The parser bounds the depth of true nesting by `MAX_NESTING`. Chains that are flat in the source have any
length, so walk them with a loop: `a + b + ...`, `a.b.c...`, `a = b = ...`, `a ? b : c ? ...`, `else if`.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self, TypeAlias, dataclass_transform

from toolchain.support.tokens import Token

MAX_NESTING = 2500

if TYPE_CHECKING:
    # mypy compares tuples part by part, which takes exponential time for types as recursive as these.
    @dataclass_transform()
    class Node:
        def _replace(self, **fields: object) -> Self: ...
else:
    Node = NamedTuple

# Expressions


class Name(Node):
    token: Token


class Number(Node):
    token: Token


class NamedConstant(Node):
    token: Token  # `true`, `false` or `nullptr`


class Character(Node):
    token: Token


class String(Node):
    token: Token
    pieces: list[Token]  # adjacent literals, `token` first


class Parenthesized(Node):
    token: Token
    inner: "Expression"


class Unary(Node):
    """`+ - ! ~ * & ++ --` as prefixes, and `__extension__`, `__real__` and `__imag__`."""

    token: Token
    operand: "Expression"


class Postfix(Node):
    token: Token
    operand: "Expression"


class Binary(Node):
    """Including `&&`, `||` and the comma."""

    token: Token
    left: "Expression"
    right: "Expression"


class Assignment(Node):
    token: Token
    target: "Expression"
    value: "Expression"


class Conditional(Node):
    token: Token
    condition: "Expression"
    then: "Expression | None"  # absent in `a ?: b`
    otherwise: "Expression"


class Cast(Node):
    token: Token
    type: "TypeName"
    operand: "Expression"


class SizeOf(Node):
    """`sizeof` or `_Alignof`."""

    token: Token
    operand: "Expression | TypeName"


class Call(Node):
    token: Token  # the callee's
    callee: "Expression"
    arguments: "Sequence[Expression]"


class Subscript(Node):
    token: Token
    base: "Expression"
    subscript: "Expression"


class Member(Node):
    token: Token  # `.` or `->`
    base: "Expression"
    name: Token


class CompoundLiteral(Node):
    token: Token
    type: "TypeName"
    initializer: "InitializerList"


class Association(Node):
    token: Token
    type: "TypeName | None"  # None for `default`
    value: "Expression"


class Generic(Node):
    token: Token
    control: "Expression"
    associations: list[Association]


class StatementExpression(Node):
    token: Token
    body: "Block"


class LabelAddress(Node):
    token: Token  # the label


class TypedBuiltin(Node):
    """`__builtin_va_arg` or `__builtin_convertvector`, of a value and a type."""

    token: Token
    operand: "Expression"
    type: "TypeName"


class OffsetOf(Node):
    token: Token
    type: "TypeName"
    path: "list[Designator]"


class TypesCompatible(Node):
    token: Token
    first: "TypeName"
    second: "TypeName"


# Initialisers


class FieldDesignator(Node):
    token: Token  # the member's name


class IndexDesignator(Node):
    token: Token
    first: "Expression"
    last: "Expression | None"  # in `[first ... last]`


class Designated(Node):
    token: Token
    path: "list[Designator]"
    value: "Initializer"


class InitializerList(Node):
    token: Token
    items: "Sequence[Initializer | Designated]"


# Types


class Attribute(Node):
    token: Token
    name: str  # without the underscores of `__packed__`
    arguments: "Sequence[Expression]"  # a bare word, such as the `printf` of `format`, is a Name


class TypedefName(Node):
    token: Token


class Record(Node):
    token: Token  # `struct` or `union`
    tag: Token | None
    members: "Sequence[Declaration | StaticAssert] | None"  # None without braces
    attributes: Sequence[Attribute]  # from after the keyword and after the closing brace
    pack: int | None  # the `#pragma pack` in force


class Enumerator(Node):
    token: Token
    value: "Expression | None"


class Enum(Node):
    token: Token
    tag: Token | None
    enumerators: list[Enumerator] | None
    attributes: Sequence[Attribute]
    base: "Specifiers | None" = None  # in `enum e : short`


class TypeOf(Node):
    """`typeof(...)`, `typeof_unqual(...)` or `_Atomic(...)`."""

    token: Token
    operand: "Expression | TypeName"


class AlignAs(Node):
    token: Token
    operand: "Expression | TypeName"


class Specifiers(Node):
    """Sorted by sort and otherwise unchecked. With no `basic` and no `types`, `int` is implicit."""

    token: Token
    storage: list[Token]  # typedef extern static auto register _Thread_local
    qualifiers: list[Token]  # const volatile restrict _Atomic __global
    function: list[Token]  # inline _Noreturn
    basic: list[Token]  # void char short int long float double signed unsigned _Bool _Complex __auto_type...
    types: list[TypedefName | Record | Enum | TypeOf]
    alignments: list[AlignAs]
    attributes: list[Attribute]

    @property
    def has_keywords_or_types(self) -> bool:
        return any((self.storage, self.qualifiers, self.function, self.basic, self.types, self.alignments))


class PointerTo(Node):
    token: Token
    qualifiers: Sequence[Token]


class ArrayOf(Node):
    token: Token
    length: "Expression | None"
    qualifiers: Sequence[Token]  # `static` among them, and `*` for `[*]`


class Parameter(Node):
    token: Token
    specifiers: Specifiers
    declarator: "Declarator"


class FunctionOf(Node):
    token: Token
    parameters: list[Parameter] | None  # None without a prototype; `(void)` is one parameter
    variadic: bool
    names: Sequence[Token]  # of an old-style `f(a, b)`


class Declarator(Node):
    name: Token | None
    derivations: "list[Derivation]"  # apply in order to the specifiers' type: `*a[3]` is pointer, array
    attributes: list[Attribute]  # from anywhere in it, before it or after it


class TypeName(Node):
    token: Token
    specifiers: Specifiers
    declarator: Declarator


# Declarations


class Declared(Node):
    token: Token  # the name, or the colon of an unnamed bit-field
    declarator: Declarator
    initializer: "Initializer | None" = None
    asm_label: String | None = None
    width: "Expression | None" = None  # of a bit-field


class Declaration(Node):
    token: Token
    specifiers: Specifiers
    declared: Sequence[Declared]
    extension: bool = False  # after `__extension__`


class StaticAssert(Node):
    token: Token
    condition: "Expression"
    message: String | None


class FunctionDefinition(Node):
    token: Token  # the name
    specifiers: Specifiers
    declarator: Declarator
    old_parameters: Sequence[Declaration]
    body: "Block"


# Statements


class Block(Node):
    token: Token
    items: "Sequence[BlockItem]"
    end: Token


class ExpressionStatement(Node):
    token: Token  # the semicolon
    value: "Expression | None"


class If(Node):
    token: Token
    condition: "Expression"
    then: "Statement"
    otherwise: "Statement | None"


class Switch(Node):
    token: Token
    value: "Expression"
    body: "Statement"


class While(Node):
    token: Token
    condition: "Expression"
    body: "Statement"


class DoWhile(Node):
    token: Token
    body: "Statement"
    condition: "Expression"


class For(Node):
    token: Token
    start: ExpressionStatement | Declaration | StaticAssert
    condition: "Expression | None"
    step: "Expression | None"
    body: "Statement"


class Label(Node):
    token: Token  # the name
    attributes: Sequence[Attribute]


class Case(Node):
    token: Token
    first: "Expression | None"  # None for `default`
    last: "Expression | None"  # in `case first ... last`


class Labelled(Node):
    """Labels in a row share one node. Before a declaration or a `}`, the body is an empty statement."""

    token: Token
    labels: list[Label | Case]
    body: "Statement"


class Goto(Node):
    token: Token
    label: Token


class ComputedGoto(Node):
    token: Token
    target: "Expression"


class Jump(Node):
    token: Token  # `break` or `continue`


class Return(Node):
    token: Token
    value: "Expression | None"


class AsmOperand(Node):
    token: Token
    constraint: String
    value: "Expression"
    name: Token | None = None


class Asm(Node):
    token: Token
    template: String
    is_volatile: bool = False
    is_extended: bool = False  # it has a colon, so `%` is special
    outputs: Sequence[AsmOperand] = ()
    inputs: Sequence[AsmOperand] = ()
    clobbers: Sequence[String] = ()
    labels: Sequence[Token] = ()


class LocalLabels(Node):
    token: Token  # `__label__`
    names: list[Token]


Expression: TypeAlias = (
    Name | Number | Character | String | Parenthesized | Unary | Postfix | Binary | Assignment | Conditional
    | Cast | SizeOf | Call | Subscript | Member | CompoundLiteral | Generic | StatementExpression
    | LabelAddress | NamedConstant | TypedBuiltin | OffsetOf | TypesCompatible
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


def unparenthesized(node: Expression) -> Expression:
    while isinstance(node, Parenthesized):
        node = node.inner
    return node


def first_operand(node: Expression) -> Expression:
    """Of an operator that has an expression as its first field after `token`."""
    operand: Expression = node[1]  # type: ignore[index]
    return operand
