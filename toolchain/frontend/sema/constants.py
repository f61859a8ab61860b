"""Constant expressions (C11 6.6): what folding alone leaves, such as addresses, and where one is required."""

from collections.abc import Sequence

from toolchain.frontend.parse import syntax
from toolchain.frontend.sema import folding, library, literals
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.conversions import value_of
from toolchain.frontend.sema.relations import has_truth
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.symbols import Symbol, Variable, named_function
from toolchain.frontend.sema.typed import (
    IRREGULAR,
    NONSTANDARD,
    OVERFLOWED,
    AddressConstant,
    AddressOf,
    Binary,
    Call,
    Compare,
    CompoundLiteral,
    Conditional,
    Constant,
    Convert,
    Dereference,
    Element,
    Expect,
    Expr,
    FloatConstant,
    InitialValue,
    IntConstant,
    Load,
    Logical,
    Member,
    Not,
    Place,
    Primitive,
    Reference,
    Saved,
    StartupValue,
    StringLiteral,
    VectorLiteral,
    Zeros,
    bit_field_of,
)
from toolchain.frontend.sema.types import (
    CONST,
    GLOBAL,
    INT,
    VOID_POINTER,
    VOLATILE,
    WORD,
    ComplexType,
    FloatType,
    IntegerType,
    VectorType,
)
from toolchain.ir import ops
from toolchain.support.integers import signed
from toolchain.support.reporter import CompileError

MAX_STARTUP_VALUES = 10_000  # each takes instructions of its own
_NOT_IN_ISO_C = "initializer element is not a constant expression in ISO C"


def integer_constant(cx: Context, node: syntax.Expression, what: str) -> IntConstant:
    """An integer constant expression. `what` names it in messages."""
    value = value_of(cx, cx.expression(node))
    if not isinstance(value.type, IntegerType):
        raise CompileError(node.token, f"{what} has type {quoted(value.type)}, not an integer type")
    constant = Evaluator(reads_objects=False).value(value)
    if not isinstance(constant, IntConstant):
        raise CompileError(node.token, f"{what} is not an integer constant expression")
    if constant.flaws & NONSTANDARD:
        cx.extension(node.token, f"{what} is not an integer constant expression in ISO C")
    check_overflow(cx, constant)
    return constant


def static_assertion(cx: Context, node: syntax.StaticAssert) -> None:
    message = f": {literals.text_of(literals.string(cx, node.message))}" if node.message else ""
    if not integer_constant(cx, node.condition, "the condition of a static assertion").value:
        raise CompileError(node.token, f"static assertion failed{message}")


def static_pieces(cx: Context, pieces: list[InitialValue]) -> list[InitialValue]:
    """The contents of a static object, as constants."""
    constants: list[InitialValue] = []
    evaluator = Evaluator(reads_objects=True)
    for piece in pieces:
        value = piece.value
        if isinstance(value, (Constant, StringLiteral, Zeros)):
            check_overflow(cx, value)
            if isinstance(value, Constant) and value.flaws & IRREGULAR == IRREGULAR:
                cx.extension(value.at, _NOT_IN_ISO_C)
            constants.append(piece)
        elif (inner := _contents_of(value)) is not None:
            cx.extension(value.at, _NOT_IN_ISO_C)
            shifted = [each._replace(offset=piece.offset + each.offset) for each in inner]
            constants += static_pieces(cx, [piece._replace(value=Zeros(value.type, value.at)), *shifted])
        else:
            if isinstance(value, Load) and isinstance(value.place, CompoundLiteral):
                cx.extension(value.at, _NOT_IN_ISO_C)
            constant = evaluator.value(value)
            if constant is None or (piece.bit_field and not isinstance(constant, Constant)):
                cx.error(value.at, "initializer element is not constant")
            else:
                constants.append(piece._replace(value=constant))
    if sum(isinstance(each.value, StartupValue) for each in constants) > MAX_STARTUP_VALUES:
        message = f"the values from maths calls in an initializer are past the limit of {MAX_STARTUP_VALUES}"
        raise CompileError(pieces[0].value.at, message)
    return constants


def _contents_of(value: Expr) -> list[InitialValue] | None:
    """Those of a compound literal or a constant that is copied whole."""
    value = value.value if isinstance(value, Saved) else value
    if not isinstance(value, Load) or has_truth(value.type):
        return None
    if isinstance(value.place, CompoundLiteral):
        return value.place.contents
    symbol = value.place.symbol if isinstance(value.place, Reference) else None
    return symbol.contents if isinstance(symbol, Variable) and symbol.quals == CONST else None


def check_overflow(cx: Context, constant: Expr) -> None:
    if isinstance(constant, Constant) and constant.flaws & OVERFLOWED:
        cx.extension(constant.at, "overflow in constant expression")


class Evaluator:
    """Reduces an expression to a number, an address or a vector of numbers, or else gives None.

    With `reads_objects` it also takes `const` variables and maths calls, as gcc does in initialisers.
    Whatever depends on such a call becomes a `StartupValue`, so that its bits are the library's own.
    """

    def __init__(self, reads_objects: bool) -> None:
        self._reads_objects = reads_objects
        self._saved: dict[Saved, Expr | None] = {}

    def value(self, expr: Expr) -> Expr | None:
        match expr:
            case Constant() | AddressConstant() | StartupValue():
                return expr
            case AddressOf():
                address = self._address(expr.place)
                return address and _converted(address, expr)
            case Convert():
                operand = self.value(expr.operand)
                return operand and _converted(operand, expr)
            case Binary():
                left = self.value(expr.left)
                right = left and self.value(expr.right)
                return left and right and _combined(expr, left, right)
            case Load() if self._reads_objects:
                return self._stored(expr.place)
            case Saved():
                if expr not in self._saved:
                    self._saved[expr] = self.value(expr.value)
                return self._saved[expr]
            case Expect():
                return self.value(expr.value)
            case Not() | Logical() | Conditional():
                return self._decided(expr)
            case Primitive():
                operands = self._values(expr.operands)
                return _applied(expr, operands) if operands and self._may_apply(expr) else None
            case Call() if self._reads_objects:
                function, arguments = named_function(expr.callee), self._values(expr.arguments)
                if function and library.is_maths(function) and arguments:
                    return _at_startup(Call(expr.at, expr.signature, expr.callee, arguments), *arguments)
            case VectorLiteral():
                lanes = self._values(expr.lanes)
                return _vector(expr, lanes) if lanes else None
        return None

    def _may_apply(self, expr: Primitive) -> bool:
        return expr.op is not ops.STACK_ALLOC and (self._reads_objects or expr.op is not ops.MATH)

    def _values(self, exprs: Sequence[Expr]) -> list[Expr] | None:
        values = [value for expr in exprs if (value := self.value(expr))]
        return values if len(values) == len(exprs) else None

    def _decided(self, expr: Not | Logical | Conditional) -> Expr | None:
        tests = expr.tests if isinstance(expr, Logical) else [expr.test]
        for index, test in enumerate(tests):
            outcome = self.value(test)
            if isinstance(outcome, StartupValue):
                return self._undecided(expr, outcome, tests[index + 1 :])
            if not isinstance(outcome, IntConstant):
                return None
            if isinstance(expr, Conditional):
                return self.value(expr.then if outcome.value else expr.otherwise)
            if isinstance(expr, Not):
                return folding.negation(outcome, expr.at)
            if outcome.value != expr.is_and:
                break
        return outcome

    def _undecided(self, expr: Not | Logical | Conditional, test: Expr, later: list[Expr]) -> Expr | None:
        """Without branches, so that a `StartupValue` is computed before every use of it."""
        at = expr.at
        if isinstance(expr, Not):
            return StartupValue(Not(at, folding.test(test)))
        if isinstance(expr, Conditional):
            return self.value(Primitive(expr.type, at, ops.SELECT, (test, expr.then, expr.otherwise)))
        for each in later:
            test = Binary(INT, at, ops.AND if expr.is_and else ops.OR, test, each)
        return self.value(test)

    def _address(self, place: Place) -> Expr | None:
        match place:
            case Reference(symbol=symbol) | CompoundLiteral(variable=symbol):
                if isinstance(symbol, Variable) and (symbol.storage != "static" or symbol.is_thread_local):
                    return None
                return AddressConstant(VOID_POINTER, place.at, symbol, 0)
            case StringLiteral():
                return AddressConstant(VOID_POINTER, place.at, place, 0)
            case Dereference():
                return self.value(place.pointer)
            case Member() if place.field.runtime_offset is None:
                return self._displaced(place.base, place.field.offset)
            case Element(offset=IntConstant(value=offset)):
                return self._displaced(place.base, offset)
        return None

    def _displaced(self, base: Place, offset: int) -> Expr | None:
        address = self._address(base)
        if isinstance(address, IntConstant):
            units = offset // WORD if base.quals & GLOBAL else offset
            return folding.integer(address.value + units, base.at, address.type, NONSTANDARD)
        if isinstance(address, AddressConstant) and not base.quals & GLOBAL:
            return AddressConstant(address.type, base.at, address.base, address.offset + offset)
        return None

    def _stored(self, place: Place) -> Expr | None:
        if place.quals & VOLATILE or bit_field_of(place):
            return None
        if isinstance(place, CompoundLiteral):
            return self.value(place.contents[0].value) if len(place.contents) == 1 else None
        if isinstance(place, Reference):
            return _initial_value(place.symbol, 0, place)
        address = self._address(place)
        if not isinstance(address, AddressConstant):
            return None
        if isinstance(address.base, StringLiteral):
            return _number_in(address.base.data, address.offset, place)
        return _initial_value(address.base, address.offset, place)


def _number_in(data: bytes, offset: int, place: Place) -> Expr | None:
    if not 0 <= offset <= len(data) - place.type.size:
        return None
    bits = int.from_bytes(data[offset : offset + place.type.size], "little")
    if isinstance(place.type, FloatType):
        return FloatConstant(place.type, place.at, bits)
    return folding.integer(bits, place.at, place.type) if isinstance(place.type, IntegerType) else None


def _initial_value(symbol: Symbol, offset: int, place: Place) -> Expr | None:
    if not (isinstance(symbol, Variable) and symbol.quals & CONST) or "weak" in symbol.attributes:
        return None
    for piece in reversed(symbol.contents or ()):
        value = piece.value
        if piece.offset - place.type.size < offset < piece.offset + value.type.size:
            if isinstance(value, StringLiteral):
                return _number_in(value.data, offset - piece.offset, place)
            is_alike = type(value.type) is type(place.type) and value.type.size == place.type.size
            is_whole = piece.offset == offset and not piece.bit_field
            return _converted(value, place) if is_alike and is_whole else None
    return None


def _finished(expr: Expr) -> Expr | None:
    return expr if isinstance(expr, Constant) else None


def _waits(*values: Expr) -> bool:
    return any(isinstance(each, StartupValue) for each in values)


def _at_startup(node: Expr, *operands: Expr) -> Expr | None:
    return None if any(isinstance(each, AddressConstant) for each in operands) else StartupValue(node)


def _applied(node: Primitive, operands: list[Expr]) -> Expr | None:
    match node.op, operands:
        case ops.GET_LANE, [VectorLiteral(lanes=lanes), IntConstant(value=index)] if 0 <= index < len(lanes):
            return lanes[index]
    if node.op is not ops.MATH and not _waits(*operands):
        return _finished(folding.primitive(node.op, node.type, node.at, *operands))
    given = [folding.test(operands[0]), *operands[1:]] if node.op is ops.SELECT else operands
    return _at_startup(Primitive(node.type, node.at, node.op, given, node.function), *operands)


def _vector(node: Expr, lanes: list[Expr]) -> Expr | None:
    vector = VectorLiteral(node.type, node.at, lanes)
    return _at_startup(vector, *lanes) if _waits(*lanes) else vector


def _converted(value: Expr, result: Expr) -> Expr | None:
    target = result.type
    if isinstance(value, StartupValue):
        return value if target is value.type else StartupValue(Convert(target, value.at, value))
    if isinstance(value, AddressConstant):
        fits = target.is_scalar and target.size == WORD and not isinstance(target, FloatType)
        return AddressConstant(target, value.at, value.base, value.offset) if fits else None
    if isinstance(value, VectorLiteral):
        if not isinstance(target, (VectorType, ComplexType)):
            return None
        return VectorLiteral(
            target, value.at, [folding.convert(lane, target.element) for lane in value.lanes]
        )
    return _finished(folding.convert(value, target))


def _combined(node: Binary, left: Expr, right: Expr) -> Expr | None:
    if _waits(left, right):
        return _at_startup(type(node)(node.type, node.at, node.op, left, right), left, right)
    if isinstance(left, VectorLiteral) and isinstance(right, VectorLiteral):
        pairs = zip(left.lanes, right.lanes, strict=True)
        lanes = [folding.binary(Binary(a.type, node.at, node.op, a, b)) for a, b in pairs]
        is_constant = not isinstance(node, Compare) and all(isinstance(lane, Constant) for lane in lanes)
        return VectorLiteral(node.type, node.at, lanes) if is_constant else None
    if isinstance(right, AddressConstant) and isinstance(left, IntConstant) and node.op.commutative:
        left, right = right, left
    if isinstance(left, AddressConstant):
        return _with_address(node, left, right)
    return _finished(folding.binary(type(node)(node.type, node.at, node.op, left, right)))


def _is_same_object(a: AddressConstant, b: AddressConstant) -> bool:
    if isinstance(a.base, StringLiteral) and isinstance(b.base, StringLiteral):
        return a.base.data == b.base.data and a.base.type.alignment == b.base.type.alignment
    return a.base is b.base


def _with_address(node: Binary, left: AddressConstant, right: Expr) -> Expr | None:
    op = node.op
    if isinstance(right, AddressConstant):
        if not (_is_same_object(left, right) and (op is ops.SUB or isinstance(node, Compare))):
            return None
        a, b = (folding.integer(each.offset, node.at, INT, NONSTANDARD) for each in (left, right))
        return _finished(folding.binary(Binary(node.type, node.at, op, a, b)))
    if not isinstance(right, IntConstant):
        return None
    if op in (ops.PTRADD, ops.ADD, ops.SUB):
        offset = left.offset - right.value if op is ops.SUB else left.offset + right.value
        return AddressConstant(node.type, node.at, left.base, signed(offset))
    may_be_null = isinstance(left.base, Symbol) and "weak" in left.base.attributes
    if op in (ops.EQ, ops.NE) and right.value == 0 and not may_be_null:
        return IntConstant(INT, node.at, int(op is ops.NE), NONSTANDARD)
    return None
