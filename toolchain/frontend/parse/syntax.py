"""The syntax tree: what was written, with no types and no names resolved.

Every node's `token` is where a diagnostic about it points. An operator is its token's `kind`.
The parser bounds the depth of true nesting by `MAX_NESTING`. Chains that are flat in the source have any
length, so walk them with a loop: `a + b + ...`, `a.b.c...`, `a = b = ...`, `a ? b : c ? ...`, `else if`.
"""

from collections.abc import Sequence
from typing import TypeAlias

from toolchain.support.records import record
from toolchain.support.tokens import Token

MAX_NESTING = 2500

# Expressions


@record
class Name:
    token: Token


@record
class Number:
    token: Token


@record
class NamedConstant:
    token: Token  # `true`, `false` or `nullptr`


@record
class Character:
    token: Token


@record
class String:
    token: Token
    pieces: list[Token]  # adjacent literals, `token` first


@record
class Parenthesized:
    token: Token
    inner: "Expression"


@record
class Unary:
    """`+ - ! ~ * & ++ --` as prefixes, and `__extension__`, `__real__` and `__imag__`."""

    token: Token
    operand: "Expression"


@record
class Postfix:
    token: Token
    operand: "Expression"


@record
class Binary:
    """Including `&&`, `||` and the comma."""

    token: Token
    left: "Expression"
    right: "Expression"


@record
class Assignment:
    token: Token
    target: "Expression"
    value: "Expression"


@record
class Conditional:
    token: Token
    condition: "Expression"
    then: "Expression | None"  # absent in `a ?: b`
    otherwise: "Expression"


@record
class Cast:
    token: Token
    type: "TypeName"
    operand: "Expression"


@record
class SizeOf:
    """`sizeof` or `_Alignof`."""

    token: Token
    operand: "Expression | TypeName"


@record
class Call:
    token: Token  # the callee's
    callee: "Expression"
    arguments: "Sequence[Expression]"


@record
class Subscript:
    token: Token
    base: "Expression"
    subscript: "Expression"


@record
class Member:
    token: Token  # `.` or `->`
    base: "Expression"
    name: Token


@record
class CompoundLiteral:
    token: Token
    type: "TypeName"
    initializer: "InitializerList"


@record
class Association:
    token: Token
    type: "TypeName | None"  # None for `default`
    value: "Expression"


@record
class Generic:
    token: Token
    control: "Expression"
    associations: list[Association]


@record
class StatementExpression:
    token: Token
    body: "Block"


@record
class LabelAddress:
    token: Token  # the label


@record
class TypedBuiltin:
    """`__builtin_va_arg` or `__builtin_convertvector`, of a value and a type."""

    token: Token
    operand: "Expression"
    type: "TypeName"


@record
class OffsetOf:
    token: Token
    type: "TypeName"
    path: "list[Designator]"


@record
class TypesCompatible:
    token: Token
    first: "TypeName"
    second: "TypeName"


# Initialisers


@record
class FieldDesignator:
    token: Token  # the member's name


@record
class IndexDesignator:
    token: Token
    first: "Expression"
    last: "Expression | None"  # in `[first ... last]`


@record
class Designated:
    token: Token
    path: "list[Designator]"
    value: "Initializer"


@record
class InitializerList:
    token: Token
    items: "Sequence[Initializer | Designated]"


# Types


@record
class Attribute:
    token: Token
    name: str  # without the underscores of `__packed__`
    arguments: "Sequence[Expression]"  # a bare word, such as the `printf` of `format`, is a Name


@record
class TypedefName:
    token: Token


@record
class Record:
    token: Token  # `struct` or `union`
    tag: Token | None
    members: "Sequence[Declaration | StaticAssert] | None"  # None without braces
    attributes: Sequence[Attribute]  # from after the keyword and after the closing brace
    pack: int | None  # the `#pragma pack` in force


@record
class Enumerator:
    token: Token
    value: "Expression | None"


@record
class Enum:
    token: Token
    tag: Token | None
    enumerators: list[Enumerator] | None
    attributes: Sequence[Attribute]
    base: "Specifiers | None" = None  # in `enum e : short`


@record
class TypeOf:
    """`typeof(...)`, `typeof_unqual(...)` or `_Atomic(...)`."""

    token: Token
    operand: "Expression | TypeName"


@record
class AlignAs:
    token: Token
    operand: "Expression | TypeName"


@record
class Specifiers:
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


@record
class PointerTo:
    token: Token
    qualifiers: Sequence[Token]


@record
class ArrayOf:
    token: Token
    length: "Expression | None"
    qualifiers: Sequence[Token]  # `static` among them, and `*` for `[*]`


@record
class Parameter:
    token: Token
    specifiers: Specifiers
    declarator: "Declarator"


@record
class FunctionOf:
    token: Token
    parameters: list[Parameter] | None  # None without a prototype; `(void)` is one parameter
    variadic: bool
    names: Sequence[Token]  # of an old-style `f(a, b)`


@record
class Declarator:
    name: Token | None
    derivations: "list[Derivation]"  # apply in order to the specifiers' type: `*a[3]` is pointer, array
    attributes: list[Attribute]  # from anywhere in it, before it or after it


@record
class TypeName:
    token: Token
    specifiers: Specifiers
    declarator: Declarator


# Declarations


@record
class Declared:
    token: Token  # the name, or the colon of an unnamed bit-field
    declarator: Declarator
    initializer: "Initializer | None" = None
    asm_label: String | None = None
    width: "Expression | None" = None  # of a bit-field


@record
class Declaration:
    token: Token
    specifiers: Specifiers
    declared: Sequence[Declared]
    extension: bool = False  # after `__extension__`


@record
class StaticAssert:
    token: Token
    condition: "Expression"
    message: String | None


@record
class FunctionDefinition:
    token: Token  # the name
    specifiers: Specifiers
    declarator: Declarator
    old_parameters: Sequence[Declaration]
    body: "Block"


# Statements


@record
class Block:
    token: Token
    items: "Sequence[BlockItem]"
    end: Token


@record
class ExpressionStatement:
    token: Token  # the semicolon
    value: "Expression | None"


@record
class If:
    token: Token
    condition: "Expression"
    then: "Statement"
    otherwise: "Statement | None"


@record
class Switch:
    token: Token
    value: "Expression"
    body: "Statement"


@record
class While:
    token: Token
    condition: "Expression"
    body: "Statement"


@record
class DoWhile:
    token: Token
    body: "Statement"
    condition: "Expression"


@record
class For:
    token: Token
    start: ExpressionStatement | Declaration | StaticAssert
    condition: "Expression | None"
    step: "Expression | None"
    body: "Statement"


@record
class Label:
    token: Token  # the name
    attributes: Sequence[Attribute]


@record
class Case:
    token: Token
    first: "Expression | None"  # None for `default`
    last: "Expression | None"  # in `case first ... last`


@record
class Labelled:
    """Labels in a row share one node. Before a declaration or a `}`, the body is an empty statement."""

    token: Token
    labels: list[Label | Case]
    body: "Statement"


@record
class Goto:
    token: Token
    label: Token


@record
class ComputedGoto:
    token: Token
    target: "Expression"


@record
class Jump:
    token: Token  # `break` or `continue`


@record
class Return:
    token: Token
    value: "Expression | None"


@record
class AsmOperand:
    token: Token
    constraint: String
    value: "Expression"
    name: Token | None = None


@record
class Asm:
    token: Token
    template: String
    is_volatile: bool = False
    is_extended: bool = False  # it has a colon, so `%` is special
    outputs: Sequence[AsmOperand] = ()
    inputs: Sequence[AsmOperand] = ()
    clobbers: Sequence[String] = ()
    labels: Sequence[Token] = ()


@record
class LocalLabels:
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
    operand: Expression = getattr(node, node.__match_args__[1])  # type: ignore[misc]
    return operand
