"""Small numeric functions, spelt out in the typed tree. Their operands already have suitable types."""

from toolchain.frontend.sema.folding import (
    after,
    arithmetic,
    conditional,
    convert,
    integer,
    logical,
    mask_type,
    negation,
    number,
    primitive,
    saved,
    test,
    truth_type,
)
from toolchain.frontend.sema.typed import (
    Assign,
    Compare,
    Constant,
    Expr,
    FloatConstant,
    Place,
    Primitive,
)
from toolchain.frontend.sema.types import BOOL, INT, LLONG, IntegerType, Type, VectorType, integer_of_size
from toolchain.ir import ops
from toolchain.ir.ops import Op
from toolchain.support import floats
from toolchain.support.tokens import Token


def choice(condition: Expr, then: Expr, otherwise: Expr, at: Token) -> Expr:
    """Unlike `?:`, it evaluates all three, in order."""
    if all(isinstance(each, Constant) for each in (condition, then, otherwise)):
        return conditional(condition, then, otherwise, at)
    return Primitive(then.type, at, ops.SELECT, (condition, then, otherwise))


def absolute(value: Expr, at: Token) -> Expr:
    value, zero = saved(value), number(0, at, value.type)
    return choice(arithmetic("<", value, zero, at), arithmetic("-", zero, value, at), value, at)


def unordered(a: Expr, b: Expr, at: Token) -> Expr:
    if isinstance(a, Constant) and isinstance(b, Constant):
        return logical(False, arithmetic("!=", a, a, at), arithmetic("!=", b, b, at), at)
    return Compare(truth_type(a.type), at, ops.FUNO, a, b)


def bits_of(value: Expr, at: Token) -> Expr:
    """A float's bits, as a signed integer."""
    ctype = value.type
    bits = mask_type(ctype) if isinstance(ctype, VectorType) else integer_of_size(ctype.size, signed=True)
    return primitive(ops.BITCAST, bits, at, value)


def infinity(ctype: Type, at: Token) -> Expr:
    return FloatConstant(ctype, at, floats.infinity(8 * ctype.size))


def _magnitude_is(relation: str, value: Expr, bound: int, at: Token) -> Expr:
    """Compares bits, which costs no call for a double."""
    bits = bits_of(value, at)
    magnitude = arithmetic("&", bits, integer(floats.sign_bit(8 * bits.type.size) - 1, at, bits.type), at)
    return arithmetic(relation, magnitude, integer(bound, at, bits.type), at)


def classified(question: str, value: Expr, at: Token) -> Expr:
    """`isnan`, `isinf` and their kin."""
    width = 8 * value.type.size
    if question == "signbit":
        bits = bits_of(value, at)
        return arithmetic("<", bits, integer(0, at, bits.type), at)
    if question in ("isnan", "isinf", "isfinite"):
        relation = {"isnan": ">", "isinf": "==", "isfinite": "<"}[question]
        return _magnitude_is(relation, value, floats.infinity(width), at)
    value = saved(value)
    if question == "isnormal":
        is_large_enough = _magnitude_is(">=", value, 1 << floats.FRACTION_BITS[width], at)
        return logical(True, is_large_enough, classified("isfinite", value, at), at)
    sign = conditional(classified("signbit", value, at), integer(-1, at), integer(1, at), at)
    return conditional(classified("isinf", value, at), sign, integer(0, at), at)


def class_of(answers: list[Expr], value: Expr, at: Token) -> Expr:
    """`fpclassify`, given what to answer for a NaN, an infinity, a normal, a subnormal and zero."""
    value = saved(value)
    tests = [classified(question, value, at) for question in ("isnan", "isinf", "isnormal")]
    result = answers[-1]
    tests.append(_magnitude_is("!=", value, 0, at))
    for is_it, answer in reversed([*zip(tests, answers[:-1], strict=True)]):
        result = conditional(is_it, answer, result, at)
    return result


def quietly_compared(relation: str, a: Expr, b: Expr, at: Token) -> Expr:
    """`isless` and its kin. The relation `?` is "unordered", and `<>` "less or greater"."""
    if relation == "?":
        return unordered(a, b, at)
    if relation != "<>":
        return arithmetic(relation, a, b, at)
    a, b = saved(a), saved(b)
    return logical(True, negation(unordered(a, b, at), at), arithmetic("!=", a, b, at), at)


def bit_count(name: str, value: Expr, at: Token) -> Expr:
    ctype = value.type
    one = integer(1, at, ctype)

    def count(op: Op, operand: Expr) -> Expr:
        return primitive(op, ctype, at, operand)

    if name == "parity":
        result = arithmetic("&", count(ops.POPCOUNT, value), one, at)
    elif name == "ffs":
        value = saved(value)
        result = conditional(
            test(value), arithmetic("+", count(ops.CTZ, value), one, at), integer(0, at, ctype), at
        )
    elif name == "clrsb":
        value = saved(value)
        signs = primitive(ops.ASHR, ctype, at, value, integer(8 * ctype.size - 1, at, ctype))
        result = arithmetic("-", count(ops.CLZ, arithmetic("^", value, signs, at)), one, at)
    else:
        result = count(ops.BY_NAME[name], value)
    return convert(result, INT)


def overflows(spelling: str, a: Expr, b: Expr, target: Place, at: Token) -> Expr:
    """Stores the wrapped result, and tells whether it differs from the exact one."""
    widths = [8 * each.type.size for each in (a, b)]
    needed = max(sum(widths) if spelling == "*" else max(widths) + 1, 8 * target.type.size) + 1
    wide = (
        LLONG if needed <= LLONG.width else IntegerType("a wide integer", LLONG.rank + 1, needed, signed=True)
    )
    exact = saved(arithmetic(spelling, convert(a, wide), convert(b, wide), at))
    stored = Assign(at, target, convert(exact, target.type))
    return convert(after([exact], arithmetic("!=", convert(stored, wide), exact, at)), BOOL)
