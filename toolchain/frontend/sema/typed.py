"""The typed tree: names resolved, constants folded, and every conversion and scaling explicit.

An operator has become the machine operation that its operands' types call for. An object is a `Place`, and
only `Load` takes its value. A condition is a *test*: an `IntConstant`, `Compare`, `Logical` or `Not`, or an
`Expect` of one, worth 0 or 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from attrs import field

from toolchain.frontend.sema.types import INT, INVALID, VOID, Field, FunctionType, PointerType, Type
from toolchain.ir.code import BranchHints
from toolchain.ir.ops import Op
from toolchain.support.records import record
from toolchain.support.tokens import Token

if TYPE_CHECKING:
    from toolchain.frontend.sema.symbols import Scope, Symbol, Variable

# Why a folded constant is not a constant expression as the standard defines one.
OVERFLOWED = 1
NONSTANDARD = 2  # not an integer constant expression, though it may do in an initialiser
IRREGULAR = 4 | NONSTANDARD  # not a constant expression of any kind


class Expr:
    """A node that is not given its type or its token works them out from its operands."""

    type: Type
    at: Token


@record
class Invalid(Expr):
    """Stands for an expression that had an error."""

    at: Token

    def __attrs_post_init__(self) -> None:
        self.type = INVALID


@record
class Constant(Expr):
    type: Type
    at: Token
    value: int
    flaws: int = 0


class IntConstant(Constant):
    """An integer, or a pointer that is just a number."""


class FloatConstant(Constant):
    """Its `value` is its bits."""


@record
class AddressConstant(Expr):
    """A static object's address plus some bytes, as a pointer or as an integer."""

    type: Type
    at: Token
    base: Symbol | StringLiteral
    offset: int


class Place(Expr):
    """Designates an object or a function."""

    quals: int = 0


@record
class Reference(Place):
    type: Type
    at: Token
    symbol: Symbol

    def __attrs_post_init__(self) -> None:
        self.quals = self.symbol.quals


@record
class StringLiteral(Place):
    type: Type
    at: Token
    data: bytes


@record
class CompoundLiteral(Place):
    at: Token
    variable: Variable
    contents: list[InitialValue]
    sizes: Sequence[Expr] = ()

    def __attrs_post_init__(self) -> None:
        self.type = self.variable.type
        self.quals = self.variable.quals


@record
class Temporary(Place):
    """Holds a value so that a part of it can be named. It is not an lvalue."""

    value: Expr

    def __attrs_post_init__(self) -> None:
        self.type = self.value.type
        self.at = self.value.at


@record
class Dereference(Place):
    type: Type
    quals: int
    at: Token
    pointer: Expr


class Part(Place):
    base: Place


@record
class Member(Part):
    at: Token
    base: Place
    field: Field

    def __attrs_post_init__(self) -> None:
        self.type = self.field.type
        self.quals = self.base.quals | self.field.quals


@record
class Element(Part):
    """An element in main memory that a word address may not reach, at an offset in bytes."""

    type: Type
    at: Token
    base: Place
    offset: Expr

    def __attrs_post_init__(self) -> None:
        self.quals = self.base.quals


@record
class Lanes(Part):
    """One lane of a vector, or a vector of several constant ones."""

    type: Type
    at: Token
    base: Place
    indices: Sequence[Expr]

    def __attrs_post_init__(self) -> None:
        self.quals = self.base.quals


@record
class Load(Expr):
    place: Place

    def __attrs_post_init__(self) -> None:
        self.type = self.place.type
        self.at = self.place.at


@record
class AddressOf(Expr):
    type: Type
    at: Token
    place: Place


@record
class Convert(Expr):
    """Between scalars, lane by lane between vectors, or to `void`. Only a test is converted to `_Bool`."""

    type: Type
    at: Token
    operand: Expr


@record
class Binary(Expr):
    type: Type
    at: Token
    op: Op
    left: Expr
    right: Expr


class Compare(Binary):
    """Gives 1 or 0, or in each lane of a vector -1 or 0."""


@record
class Primitive(Expr):
    """Any other machine operation."""

    type: Type
    at: Token
    op: Op
    operands: Sequence[Expr]
    function: str | None = None  # for `math`
    library_call: Call | None = None  # what it stands for, if that may also set `errno`


@record
class VectorLiteral(Expr):
    type: Type
    at: Token
    lanes: Sequence[Expr]


@record
class Not(Expr):
    at: Token
    test: Expr

    def __attrs_post_init__(self) -> None:
        self.type = INT


@record
class Logical(Expr):
    """A run of `&&`, or of `||`."""

    at: Token
    is_and: bool
    tests: list[Expr]

    def __attrs_post_init__(self) -> None:
        self.type = INT


@record
class Expect(Expr):
    """A value, and whether it is likely not to be zero."""

    at: Token
    value: Expr
    likely: bool

    def __attrs_post_init__(self) -> None:
        self.type = self.value.type


@record
class Conditional(Expr):
    at: Token
    test: Expr
    then: Expr
    otherwise: Expr

    def __attrs_post_init__(self) -> None:
        self.type = self.then.type


@record
class Comma(Expr):
    at: Token
    effects: list[Expr]
    value: Expr

    def __attrs_post_init__(self) -> None:
        self.type = self.value.type


@record
class Saved(Expr):
    """A value that stands at several places in one tree, and is evaluated only at the first."""

    value: Expr

    def __attrs_post_init__(self) -> None:
        self.type = self.value.type
        self.at = self.value.at


class StartupValue(Saved):
    """In a static initialiser, a value that only the maths library can give. A constructor computes it."""


@record
class Assign(Expr):
    at: Token
    target: Place
    value: Expr

    def __attrs_post_init__(self) -> None:
        self.type = self.target.type


@record
class Update(Expr):
    """`+=`, `++` and their kin. In `value`, the node `previous` stands for what the target held."""

    at: Token
    target: Place
    previous: Saved
    value: Expr
    gives_previous: bool

    def __attrs_post_init__(self) -> None:
        self.type = self.target.type


@record
class Call(Expr):
    at: Token
    signature: FunctionType
    callee: Expr
    arguments: Sequence[Expr]

    def __attrs_post_init__(self) -> None:
        self.type = self.signature.result


@record
class NextArgument(Expr):
    """`va_arg`."""

    type: Type
    at: Token
    cursor: Place


@record
class StatementExpression(Expr):
    at: Token
    body: Block
    value: Expr | None

    def __attrs_post_init__(self) -> None:
        self.type = self.value.type if self.value else VOID


@record
class Zeros(Expr):
    """In an initialiser, it clears a part that an earlier piece may have set."""

    type: Type
    at: Token


class InitialValue(NamedTuple):
    """One piece of an initialised object. A later piece overrides an earlier one, and the rest is zero."""

    offset: int
    value: Expr  # a `StringLiteral` for a character array, cut to fit, or for a long table's bytes
    bit_field: Field | None = None

    @property
    def size(self) -> int:
        return self.bit_field.end_of_bits if self.bit_field else self.value.type.size

    @property
    def end(self) -> int:
        return self.offset + self.size


class Statement:
    at: Token


@record
class Block(Statement):
    """`releases`, here and in a `Goto`, is the first of the variable-length arrays whose scope is left."""

    at: Token
    statements: list[Statement]
    releases: Variable | None = None
    scope: Scope | None = None


@record
class Evaluate(Statement):
    value: Expr

    def __attrs_post_init__(self) -> None:
        self.at = self.value.at


@record
class Define(Statement):
    """Where an automatic variable is declared and perhaps initialised."""

    variable: Variable
    contents: list[InitialValue] | None
    is_marked: bool = False  # the start of its life must show, for the file's `omp simd` loops

    def __attrs_post_init__(self) -> None:
        self.at = self.variable.at


@record
class If(Statement):
    """With all its `else if`s."""

    at: Token
    arms: list[tuple[Expr, Statement]]
    otherwise: Statement | None


@record
class Label(Statement):
    at: Token


@record
class Loop(Statement):
    at: Token
    tests_first: bool
    test: Expr = field(init=False)
    body: Statement = field(init=False)
    step: Expr | None = None
    hints: BranchHints | None = None  # what pragmas ask for
    next: Label = field(init=False)
    end: Label = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.next = Label(self.at)
        self.end = Label(self.at)


class Case(NamedTuple):
    first: int
    last: int
    label: Label
    at: Token


@record
class Switch(Statement):
    at: Token
    value: Expr
    body: Statement = field(init=False)
    cases: list[Case] = field(factory=list)
    default: Label | None = None
    end: Label = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.end = Label(self.at)


@record
class Goto(Statement):
    """Also `break` and `continue`."""

    at: Token
    target: Label
    releases: Variable | None = None
    cleanups: Sequence[Expr] = ()


@record
class Return(Statement):
    at: Token
    value: Expr | None
    must_tail: bool = False  # the value is a call, which must be a jump


def type_alignment(expr: Expr) -> int:
    """What an `aligned` typedef gave an object's type in place of its own alignment, or 0."""
    match expr:
        case Reference(symbol=symbol) | CompoundLiteral(variable=symbol):
            return symbol.declared.alignment
        case Member():
            return expr.field.declared.alignment
        case Dereference(pointer=Expr(type=PointerType() as pointer)):
            return pointer.target_alignment
    return 0


def whole_object(place: Place) -> Place:
    while isinstance(place, Part):
        place = place.base
    return place


def bit_field_of(expr: Expr) -> Field | None:
    return expr.field if isinstance(expr, Member) and expr.field.bit_width is not None else None


def is_lvalue(expr: Expr) -> bool:
    return (
        isinstance(expr, Place)
        and not isinstance(expr.type, FunctionType)
        and not isinstance(whole_object(expr), Temporary)
    )


def string_at(pointer: Expr) -> bytes | None:
    """The bytes of the narrow string literal that a pointer is the address of."""
    while isinstance(pointer, Convert):
        pointer = pointer.operand
    place = pointer.place if isinstance(pointer, AddressOf) else None
    return place.data if isinstance(place, StringLiteral) and place.type.alignment == 1 else None
