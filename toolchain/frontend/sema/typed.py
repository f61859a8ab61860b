"""The typed tree: names resolved, constants folded, and every conversion and scaling explicit.

An operator has become the machine operation that its operands' types call for. An object is a `Place`, and
only `Load` takes its value. A condition is a *test*: an `IntConstant`, `Compare`, `Logical` or `Not`, or an
`Expect` of one, worth 0 or 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from toolchain.frontend.sema.types import INT, INVALID, VOID, Field, FunctionType, Type
from toolchain.ir.ops import Op
from toolchain.support.tokens import Token

if TYPE_CHECKING:
    from toolchain.frontend.sema.symbols import Symbol, Variable

# Why a folded constant is not a constant expression as the standard defines one.
OVERFLOWED = 1
NONSTANDARD = 2  # not an integer constant expression, though it may do in an initialiser
IRREGULAR = 4 | NONSTANDARD  # not a constant expression of any kind


class Expr:
    __slots__ = ("at", "type")
    type: Type
    at: Token


class Invalid(Expr):
    """Stands for an expression that had an error."""

    __slots__ = ()

    def __init__(self, at: Token) -> None:
        self.type, self.at = INVALID, at


class Constant(Expr):
    __slots__ = ("flaws", "value")

    def __init__(self, ctype: Type, at: Token, value: int, flaws: int = 0) -> None:
        self.type, self.at, self.value, self.flaws = ctype, at, value, flaws


class IntConstant(Constant):
    """An integer, or a pointer that is just a number."""

    __slots__ = ()


class FloatConstant(Constant):
    """Its `value` is its bits."""

    __slots__ = ()


class AddressConstant(Expr):
    """A static object's address plus some bytes, as a pointer or as an integer."""

    __slots__ = ("base", "offset")

    def __init__(self, ctype: Type, at: Token, base: Symbol | StringLiteral, offset: int) -> None:
        self.type, self.at, self.base, self.offset = ctype, at, base, offset


class Place(Expr):
    """Designates an object or a function."""

    __slots__ = ("quals",)
    quals: int


class Reference(Place):
    __slots__ = ("symbol",)

    def __init__(self, ctype: Type, at: Token, symbol: Symbol) -> None:
        self.type, self.at, self.quals, self.symbol = ctype, at, symbol.quals, symbol


class StringLiteral(Place):
    __slots__ = ("data",)

    def __init__(self, ctype: Type, at: Token, data: bytes) -> None:
        self.type, self.at, self.quals, self.data = ctype, at, 0, data


class CompoundLiteral(Place):
    __slots__ = ("contents", "sizes", "variable")

    def __init__(
        self, at: Token, variable: Variable, contents: list[InitialValue], sizes: Sequence[Expr] = ()
    ) -> None:
        self.type, self.at, self.quals = variable.type, at, variable.quals
        self.variable, self.contents, self.sizes = variable, contents, sizes


class Temporary(Place):
    """Holds a value so that a part of it can be named. It is not an lvalue."""

    __slots__ = ("value",)

    def __init__(self, value: Expr) -> None:
        self.type, self.at, self.quals, self.value = value.type, value.at, 0, value


class Dereference(Place):
    __slots__ = ("pointer",)

    def __init__(self, ctype: Type, quals: int, at: Token, pointer: Expr) -> None:
        self.type, self.at, self.quals, self.pointer = ctype, at, quals, pointer


class Part(Place):
    __slots__ = ("base",)
    base: Place


class Member(Part):
    __slots__ = ("field",)

    def __init__(self, at: Token, base: Place, field: Field) -> None:
        self.type, self.at, self.quals = field.type, at, base.quals | field.quals
        self.base, self.field = base, field


class Element(Part):
    """An element in main memory that a word address may not reach, at an offset in bytes."""

    __slots__ = ("offset",)

    def __init__(self, ctype: Type, at: Token, base: Place, offset: Expr) -> None:
        self.type, self.at, self.quals, self.base, self.offset = ctype, at, base.quals, base, offset


class Lanes(Part):
    """One lane of a vector, or a vector of several constant ones."""

    __slots__ = ("indices",)

    def __init__(self, ctype: Type, at: Token, base: Place, indices: Sequence[Expr]) -> None:
        self.type, self.at, self.quals, self.base, self.indices = ctype, at, base.quals, base, indices


class Load(Expr):
    __slots__ = ("place",)

    def __init__(self, place: Place) -> None:
        self.type, self.at, self.place = place.type, place.at, place


class AddressOf(Expr):
    __slots__ = ("place",)

    def __init__(self, ctype: Type, at: Token, place: Place) -> None:
        self.type, self.at, self.place = ctype, at, place


class Convert(Expr):
    """Between scalars, lane by lane between vectors, or to `void`. Only a test is converted to `_Bool`."""

    __slots__ = ("operand",)

    def __init__(self, ctype: Type, at: Token, operand: Expr) -> None:
        self.type, self.at, self.operand = ctype, at, operand


class Binary(Expr):
    __slots__ = ("left", "op", "right")

    def __init__(self, ctype: Type, at: Token, op: Op, left: Expr, right: Expr) -> None:
        self.type, self.at, self.op, self.left, self.right = ctype, at, op, left, right


class Compare(Binary):
    """Gives 1 or 0, or in each lane of a vector -1 or 0."""

    __slots__ = ()


class Primitive(Expr):
    """Any other machine operation."""

    __slots__ = ("function", "op", "operands")

    def __init__(
        self, ctype: Type, at: Token, op: Op, operands: Sequence[Expr], function: str | None = None
    ) -> None:
        self.type, self.at, self.op, self.operands = ctype, at, op, operands
        self.function = function  # for `math`


class VectorLiteral(Expr):
    __slots__ = ("lanes",)

    def __init__(self, ctype: Type, at: Token, lanes: Sequence[Expr]) -> None:
        self.type, self.at, self.lanes = ctype, at, lanes


class Not(Expr):
    __slots__ = ("test",)

    def __init__(self, at: Token, test: Expr) -> None:
        self.type, self.at, self.test = INT, at, test


class Logical(Expr):
    """A run of `&&`, or of `||`."""

    __slots__ = ("is_and", "tests")

    def __init__(self, at: Token, is_and: bool, tests: list[Expr]) -> None:
        self.type, self.at, self.is_and, self.tests = INT, at, is_and, tests


class Expect(Expr):
    """A value, and whether it is likely not to be zero."""

    __slots__ = ("likely", "value")

    def __init__(self, at: Token, value: Expr, likely: bool) -> None:
        self.type, self.at, self.value, self.likely = value.type, at, value, likely


class Conditional(Expr):
    __slots__ = ("otherwise", "test", "then")

    def __init__(self, at: Token, test: Expr, then: Expr, otherwise: Expr) -> None:
        self.type, self.at, self.test, self.then, self.otherwise = then.type, at, test, then, otherwise


class Comma(Expr):
    __slots__ = ("effects", "value")

    def __init__(self, at: Token, effects: list[Expr], value: Expr) -> None:
        self.type, self.at, self.effects, self.value = value.type, at, effects, value


class Saved(Expr):
    """A value that stands at several places in one tree, and is evaluated only at the first."""

    __slots__ = ("value",)

    def __init__(self, value: Expr) -> None:
        self.type, self.at, self.value = value.type, value.at, value


class Assign(Expr):
    __slots__ = ("target", "value")

    def __init__(self, at: Token, target: Place, value: Expr) -> None:
        self.type, self.at, self.target, self.value = target.type, at, target, value


class Update(Expr):
    """`+=`, `++` and their kin. In `value`, the node `previous` stands for what the target held."""

    __slots__ = ("gives_previous", "previous", "target", "value")

    def __init__(self, at: Token, target: Place, previous: Saved, value: Expr, gives_previous: bool) -> None:
        self.type, self.at, self.target = target.type, at, target
        self.previous, self.value, self.gives_previous = previous, value, gives_previous


class Call(Expr):
    __slots__ = ("arguments", "callee", "signature")

    def __init__(self, at: Token, signature: FunctionType, callee: Expr, arguments: Sequence[Expr]) -> None:
        self.type, self.at = signature.result, at
        self.signature, self.callee, self.arguments = signature, callee, arguments


class NextArgument(Expr):
    """`va_arg`."""

    __slots__ = ("cursor",)

    def __init__(self, ctype: Type, at: Token, cursor: Place) -> None:
        self.type, self.at, self.cursor = ctype, at, cursor


class StatementExpression(Expr):
    __slots__ = ("body", "value")

    def __init__(self, at: Token, body: Block, value: Expr | None) -> None:
        self.type, self.at, self.body, self.value = value.type if value else VOID, at, body, value


class Zeros(Expr):
    """In an initialiser, it clears a part that an earlier piece may have set."""

    __slots__ = ()

    def __init__(self, ctype: Type, at: Token) -> None:
        self.type, self.at = ctype, at


class InitialValue(NamedTuple):
    """One piece of an initialised object. A later piece overrides an earlier one, and the rest is zero."""

    offset: int
    value: Expr  # a `StringLiteral` for a character array, cut to fit
    bit_field: Field | None = None

    @property
    def size(self) -> int:
        return self.bit_field.end_of_bits if self.bit_field else self.value.type.size

    @property
    def end(self) -> int:
        return self.offset + self.size


class Statement:
    __slots__ = ("at",)
    at: Token


class Block(Statement):
    """`releases`, here and in a `Goto`, is the first of the variable-length arrays whose scope is left."""

    __slots__ = ("releases", "statements")

    def __init__(self, at: Token, statements: list[Statement]) -> None:
        self.at, self.statements = at, statements
        self.releases: Variable | None = None


class Evaluate(Statement):
    __slots__ = ("value",)

    def __init__(self, value: Expr) -> None:
        self.at, self.value = value.at, value


class Define(Statement):
    """Where an automatic variable is declared and perhaps initialised."""

    __slots__ = ("contents", "variable")

    def __init__(self, variable: Variable, contents: list[InitialValue] | None) -> None:
        self.at, self.variable, self.contents = variable.at, variable, contents


class If(Statement):
    """With all its `else if`s."""

    __slots__ = ("arms", "otherwise")

    def __init__(self, at: Token, arms: list[tuple[Expr, Statement]], otherwise: Statement | None) -> None:
        self.at, self.arms, self.otherwise = at, arms, otherwise


class Label(Statement):
    __slots__ = ()

    def __init__(self, at: Token) -> None:
        self.at = at


class Loop(Statement):
    __slots__ = ("body", "end", "next", "step", "test", "tests_first")
    test: Expr
    body: Statement

    def __init__(self, at: Token, tests_first: bool) -> None:
        self.at, self.tests_first = at, tests_first
        self.step: Expr | None = None
        self.next, self.end = Label(at), Label(at)


class Case(NamedTuple):
    first: int
    last: int
    label: Label
    at: Token


class Switch(Statement):
    __slots__ = ("body", "cases", "default", "end", "value")
    body: Statement

    def __init__(self, at: Token, value: Expr) -> None:
        self.at, self.value = at, value
        self.cases: list[Case] = []
        self.default: Label | None = None
        self.end = Label(at)


class Goto(Statement):
    """Also `break` and `continue`."""

    __slots__ = ("releases", "target")

    def __init__(self, at: Token, target: Label) -> None:
        self.at, self.target = at, target
        self.releases: Variable | None = None


class Return(Statement):
    __slots__ = ("value",)

    def __init__(self, at: Token, value: Expr | None) -> None:
        self.at, self.value = at, value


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
