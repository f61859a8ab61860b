"""Makes the typed tree's operations from operands that are known to suit them, folding constants."""

import math
import operator

from toolchain.frontend.sema.representation import (
    float_conversion,
    is_signed,
    lane_type,
    machine_constant,
    machine_type,
)
from toolchain.frontend.sema.symbols import Variable
from toolchain.frontend.sema.typed import (
    IRREGULAR,
    NONSTANDARD,
    OVERFLOWED,
    AddressOf,
    Binary,
    Comma,
    Compare,
    Conditional,
    Constant,
    Convert,
    Expect,
    Expr,
    FloatConstant,
    IntConstant,
    Logical,
    Not,
    Place,
    Primitive,
    Reference,
    Saved,
    VectorLiteral,
)
from toolchain.frontend.sema.types import (
    BOOL,
    INT,
    SIZE,
    UINT,
    ComplexType,
    FloatType,
    IntegerType,
    PointerType,
    Qualified,
    Type,
    VectorType,
    integer_of_size,
)
from toolchain.ir import ops
from toolchain.ir.fold import fold
from toolchain.ir.ops import Op
from toolchain.support import floats, integers
from toolchain.support.tokens import Token

_SIGNED, _UNSIGNED, _FLOATING = range(3)  # the columns below; a pointer is unsigned
_OPERATIONS: dict[str, tuple[Op, ...]] = {
    "+": (ops.ADD, ops.ADD, ops.FADD),
    "-": (ops.SUB, ops.SUB, ops.FSUB),
    "*": (ops.MUL, ops.MUL, ops.FMUL),
    "/": (ops.SDIV, ops.UDIV, ops.FDIV),
    "%": (ops.SREM, ops.UREM),
    "&": (ops.AND, ops.AND),
    "|": (ops.OR, ops.OR),
    "^": (ops.XOR, ops.XOR),
    "<<": (ops.SHL, ops.SHL),
    ">>": (ops.ASHR, ops.LSHR),
    "==": (ops.EQ, ops.EQ, ops.FEQ),
    "!=": (ops.NE, ops.NE, ops.FNE),
    "<": (ops.SLT, ops.ULT, ops.FLT),
    "<=": (ops.SLE, ops.ULE, ops.FLE),
    ">": (ops.SGT, ops.UGT, ops.FGT),
    ">=": (ops.SGE, ops.UGE, ops.FGE),
}
COMPARISONS = frozenset({"==", "!=", "<", "<=", ">", ">="})
_EXACT = {
    ops.ADD: operator.add,
    ops.SUB: operator.sub,
    ops.MUL: operator.mul,
    ops.SDIV: integers.divide,
    ops.SHL: operator.lshift,
}


def integer(value: int, at: Token, ctype: Type = INT, flaws: int = 0) -> IntConstant:
    return IntConstant(ctype, at, (ctype if isinstance(ctype, IntegerType) else UINT).wrap(value), flaws)


def number(value: int, at: Token, ctype: Type) -> Expr:
    """A small whole number of any scalar or vector type."""
    if isinstance(ctype, VectorType):
        return splat(number(value, at, ctype.element), ctype)
    if isinstance(ctype, FloatType):
        return FloatConstant(ctype, at, floats.from_integer(value, ctype.width))
    return integer(value, at, ctype)


def size_of(ctype: Type, at: Token) -> Expr:
    return ctype.runtime_size or IntConstant(SIZE, at, ctype.size if ctype.is_complete else 1)


def saved(value: Expr) -> Expr:
    return value if isinstance(value, (Constant, Saved)) else Saved(value)


def temporary(ctype: Type, at: Token, quals: int = 0) -> Reference:
    """A new automatic variable that has no name."""
    return Reference(ctype, at, Variable("", at, Qualified(ctype, quals)))


def after(effects: list[Expr], value: Expr) -> Expr:
    return Comma(value.at, effects, value) if effects else value


def for_effects(operand: Expr) -> Expr:
    """An operand of `sizeof` or `typeof` that must be evaluated, though no object's value is wanted."""
    if isinstance(operand, Place):
        return AddressOf(PointerType(operand.type, operand.quals), operand.at, operand)
    return operand


def splat(scalar: Expr, vector: VectorType) -> Expr:
    return VectorLiteral(vector, scalar.at, [saved(convert(scalar, vector.element))] * vector.lanes)


def parts_of(value: Expr) -> tuple[Expr, Expr]:
    """The real and the imaginary part of any number. Each may be used many times, and must be once."""
    if not isinstance(value.type, ComplexType):
        return saved(value), number(0, value.at, value.type)
    if isinstance(value, VectorLiteral):
        return saved(value.lanes[0]), saved(value.lanes[1])
    value = saved(value)
    return saved(part_of(value, is_imaginary=False)), saved(part_of(value, is_imaginary=True))


def part_of(value: Expr, is_imaginary: bool) -> Expr:
    assert isinstance(value.type, ComplexType)
    if isinstance(value, VectorLiteral) and isinstance(value.lanes[not is_imaginary], Constant):
        return value.lanes[is_imaginary]
    return Primitive(value.type.element, value.at, ops.GET_LANE, (value, integer(is_imaginary, value.at)))


def mask_type(vector: VectorType) -> VectorType:
    """The type of a comparison of vectors."""
    return VectorType(integer_of_size(vector.element.size, signed=True), vector.lanes, vector.has_swizzles)


def truth_type(operands: Type) -> Type:
    return mask_type(operands) if isinstance(operands, VectorType) else INT


def arithmetic(spelling: str, left: Expr, right: Expr, at: Token) -> Expr:
    """One of C's arithmetic, bitwise or comparison operators, on operands of one type."""
    ctype = left.type
    lane = lane_type(ctype)
    if isinstance(lane, FloatType):
        op = _OPERATIONS[spelling][_FLOATING]
    else:
        op = _OPERATIONS[spelling][_SIGNED if is_signed(lane) else _UNSIGNED]
    if spelling in COMPARISONS:
        return binary(Compare(truth_type(ctype), at, op, left, right))
    return binary(Binary(ctype, at, op, left, right))


def binary(node: Binary) -> Expr:
    left, right = node.left, node.right
    if not (isinstance(left, Constant) and isinstance(right, Constant)):
        return node
    result = _folded(node, node.op, (left, right))
    if isinstance(result, IntConstant) and node.op in _EXACT and is_signed(node.type):
        is_exact = result.value == _EXACT[node.op](left.value, right.value)
        if node.op is ops.SHL:
            result.flaws |= 0 if is_exact and left.value >= 0 else IRREGULAR
        elif not is_exact:
            result.flaws |= OVERFLOWED
    return result


def primitive(op: Op, ctype: Type, at: Token, *operands: Expr) -> Expr:
    node = Primitive(ctype, at, op, operands)
    constants = tuple(each for each in operands if isinstance(each, Constant))
    return _folded(node, op, constants) if constants and len(constants) == len(operands) else node


def _folded(node: Expr, op: Op, operands: tuple[Constant, ...]) -> Expr:
    result = fold(op, machine_type(node.type), [machine_constant(each) for each in operands])
    if result is None:
        return node
    first, last = operands[0], operands[-1]
    flaws = first.flaws | last.flaws
    if isinstance(node.type, FloatType):
        literal = last if first.at.text.isdecimal() else first  # for -Wdouble-promotion to point at
        return FloatConstant(node.type, literal.at, result.bits, flaws | NONSTANDARD)
    if not isinstance(first.type, IntegerType):
        flaws |= NONSTANDARD
    return integer(result.bits, node.at, node.type, flaws)


def convert(value: Expr, target: Type) -> Expr:
    """A scalar or a complex number as another such type."""
    if value.type is target:
        return value
    if target is BOOL:
        value = test(value)
    elif isinstance(target, ComplexType):
        return VectorLiteral(target, value.at, [convert(each, target.element) for each in parts_of(value)])
    elif isinstance(value.type, ComplexType):
        return convert(part_of(value, is_imaginary=False), target)
    if not isinstance(value, Constant) or not target.is_scalar:
        return Convert(target, value.at, value)
    if isinstance(value, IntConstant) and not isinstance(target, FloatType):
        from_pointer = NONSTANDARD if isinstance(value.type, PointerType) else 0
        return integer(value.value, value.at, target, value.flaws | from_pointer)
    if isinstance(target, IntegerType):
        return _truncated(value, target)
    if isinstance(value, FloatConstant) and value.type.size == target.size:
        return FloatConstant(target, value.at, value.value, value.flaws | NONSTANDARD)
    return _folded(Convert(target, value.at, value), float_conversion(value.type, target), (value,))


def _truncated(constant: Constant, target: IntegerType) -> IntConstant:
    """Out of range, where the result is undefined, it is the nearest value, as in gcc."""
    real = machine_constant(constant).as_float
    if math.isnan(real):
        return IntConstant(target, constant.at, 0, constant.flaws | OVERFLOWED)
    whole = int(max(target.minimum - 1, min(real, target.maximum + 1)))
    nearest = max(target.minimum, min(whole, target.maximum))
    return IntConstant(target, constant.at, nearest, constant.flaws | (0 if whole == nearest else OVERFLOWED))


def test(value: Expr) -> Expr:
    """Whether a scalar or a complex number is not zero."""
    if isinstance(value, (Compare, Logical, Not)):
        return value
    if isinstance(value, Expect):
        return Expect(value.at, test(value.value), value.likely)
    if isinstance(value, Convert) and isinstance(value.operand, (Compare, Logical, Not)):
        return value.operand
    if isinstance(value.type, ComplexType):
        real, imaginary = parts_of(value)
        value = arithmetic("|", test(real), test(imaginary), value.at)
    return arithmetic("!=", value, number(0, value.at, value.type), value.at)


def negation(condition: Expr, at: Token) -> Expr:
    if isinstance(condition, IntConstant):
        return IntConstant(INT, at, 1 - condition.value, condition.flaws)
    return Not(at, condition)


def logical(is_and: bool, left: Expr, right: Expr, at: Token) -> Expr:
    if isinstance(left, IntConstant):
        return _chosen(left, right, left) if left.value == is_and else _chosen(left, left, right)
    if isinstance(left, Logical) and left.is_and == is_and:
        left.tests.append(right)
        return left
    return Logical(at, is_and, [left, right])


def conditional(condition: Expr, then: Expr, otherwise: Expr, at: Token) -> Expr:
    if isinstance(condition, IntConstant):
        return _chosen(condition, then, otherwise) if condition.value else _chosen(condition, otherwise, then)
    return Conditional(at, condition, then, otherwise)


def _chosen(condition: IntConstant, taken: Expr, skipped: Expr) -> Expr:
    if not isinstance(taken, Constant):
        return taken
    is_standard = isinstance(taken.type, IntegerType) and _has_constant_operands(skipped)
    flaws = condition.flaws | taken.flaws | (0 if is_standard else NONSTANDARD)
    return type(taken)(taken.type, taken.at, taken.value, flaws)


def _has_constant_operands(expr: Expr) -> bool:
    """Whether it may stand, unevaluated, in an integer constant expression: `1 / 0` may."""
    match expr:
        case IntConstant():
            return not expr.flaws & NONSTANDARD
        case Binary():
            return _has_constant_operands(expr.right) and _has_constant_operands(expr.left)
        case Convert(operand=operand) | Not(test=operand):
            return _has_constant_operands(operand)
        case Comma():
            return all(_has_constant_operands(each) for each in (*expr.effects, expr.value))
    return False


def offset_pointer(pointer: Expr, offset: Expr, at: Token) -> Expr:
    """`offset` counts the pointer's own units: bytes, or words for main memory."""
    return binary(Binary(pointer.type, at, ops.PTRADD, pointer, offset))


def scaled(index: Expr, scale: Expr) -> Expr:
    if isinstance(scale, IntConstant) and scale.value == 1:
        return convert(index, INT)
    return arithmetic("*", convert(index, INT), convert(scale, INT), index.at)
