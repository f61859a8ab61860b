"""The operators on complex numbers (C11 Annex G), spelt out on their parts as gcc does.

A complex value is a vector of two lanes to every later step. A real operand is not made complex, which keeps
the signs of zeros and spares some arithmetic.
"""

import math
from fractions import Fraction

from toolchain.frontend.sema import folding, numerics
from toolchain.frontend.sema.context import Context
from toolchain.frontend.sema.errors import Cascade
from toolchain.frontend.sema.folding import convert, parts_of
from toolchain.frontend.sema.library import runtime_call
from toolchain.frontend.sema.relations import common_complex
from toolchain.frontend.sema.representation import machine_constant
from toolchain.frontend.sema.spelling import quoted
from toolchain.frontend.sema.typed import (
    Constant,
    Element,
    Expr,
    FloatConstant,
    Place,
    VectorLiteral,
)
from toolchain.frontend.sema.types import (
    FLOAT,
    INVALID,
    ComplexType,
    FloatType,
)
from toolchain.ir import ops
from toolchain.support import floats
from toolchain.support.reporter import CompileError
from toolchain.support.tokens import Token


def part(operand: Expr, at: Token, is_imaginary: bool) -> Expr:
    """`__real__` or `__imag__`, of a place or of a value. A real one is its own real part."""
    ctype = operand.type
    if ctype is INVALID:
        raise Cascade
    if isinstance(ctype, ComplexType) and isinstance(operand, Place):
        return Element(ctype.element, at, operand, folding.integer(is_imaginary * ctype.element.size, at))
    if isinstance(ctype, ComplexType):
        return folding.part_of(operand, is_imaginary)
    if not ctype.is_arithmetic:
        raise CompileError(at, f"cannot apply '{at.text}' to a value of type {quoted(ctype)}")
    return (
        folding.after([folding.for_effects(operand)], folding.number(0, at, ctype))
        if is_imaginary
        else operand
    )


def unary(spelling: str, value: Expr, at: Token) -> Expr:
    """`+`, `-`, or `~`, which conjugates."""
    if spelling == "+":
        return value
    real, imaginary = parts_of(value)
    return VectorLiteral(
        value.type, at, [_negated(real, at) if spelling == "-" else real, _negated(imaginary, at)]
    )


def binary(cx: Context, spelling: str, left: Expr, right: Expr, at: Token) -> Expr | None:
    ctype = common_complex(left.type, right.type)
    if ctype is None or spelling not in ("+", "-", "*", "/", "==", "!="):
        return None
    is_left_real, is_right_real = left.type.is_arithmetic, right.type.is_arithmetic
    a, b = parts_of(convert(left, ctype))
    c, d = parts_of(convert(right, ctype))

    def apply(x: Expr, y: Expr) -> Expr:
        return folding.arithmetic(spelling, x, y, at)

    if spelling in ("==", "!="):
        return folding.test(
            folding.arithmetic("&" if spelling == "==" else "|", apply(a, c), apply(b, d), at)
        )
    if spelling in "+-":
        alone = d if spelling == "+" else _negated(d, at)
        imaginary = b if is_right_real else alone if is_left_real else apply(b, d)
    elif is_right_real:
        imaginary = apply(b, c)
    elif is_left_real and spelling == "*":
        imaginary = apply(a, d)
    else:
        return _Pair(ctype, at, (a, b, c, d)).combined(spelling, cx.options.fast_math)
    return VectorLiteral(ctype, at, [apply(a, c), imaginary])


def _negated(value: Expr, at: Token) -> Expr:
    if isinstance(value.type, FloatType):
        return folding.primitive(ops.FNEG, value.type, at, value)
    return folding.arithmetic("-", folding.number(0, at, value.type), value, at)


class _Pair:
    """The operands `a + bi` and `c + di` of a product or a quotient."""

    def __init__(self, ctype: ComplexType, at: Token, parts: tuple[Expr, Expr, Expr, Expr]) -> None:
        self._type, self._at, self._parts = ctype, at, parts

    def combined(self, spelling: str, fast_math: bool) -> Expr:
        is_floating = isinstance(self._type.element, FloatType)
        if not is_floating and spelling == "/":
            return self._quotient_by_ratio()
        plain = self._product() if spelling == "*" else self._quotient()
        if not is_floating:
            return plain
        if exact := self._exactly(spelling, plain):
            return exact
        if fast_math:
            return plain
        if spelling == "/":
            return self._routine("div")
        # A NaN may hide an infinity, which the runtime recovers.
        real, imaginary = parts_of(plain)
        has_nan = numerics.unordered(real, imaginary, self._at)
        return folding.conditional(has_nan, self._routine("mul"), self._of(real, imaginary), self._at)

    def _op(self, left: Expr, spelling: str, right: Expr) -> Expr:
        return folding.arithmetic(spelling, left, right, self._at)

    def _products(self, w: Expr, x: Expr, spelling: str, y: Expr, z: Expr) -> Expr:
        return self._op(self._op(w, "*", x), spelling, self._op(y, "*", z))

    def _of(self, real: Expr, imaginary: Expr) -> VectorLiteral:
        return VectorLiteral(self._type, self._at, [real, imaginary])

    def _over(self, real: Expr, imaginary: Expr, divisor: Expr) -> VectorLiteral:
        divisor = folding.saved(divisor)
        return self._of(self._op(real, "/", divisor), self._op(imaginary, "/", divisor))

    def _product(self) -> VectorLiteral:
        a, b, c, d = self._parts
        return self._of(self._products(a, c, "-", b, d), self._products(a, d, "+", b, c))

    def _quotient(self) -> VectorLiteral:
        a, b, c, d = self._parts
        norm = self._products(c, c, "+", d, d)
        return self._over(self._products(a, c, "+", b, d), self._products(b, c, "-", a, d), norm)

    def _quotient_by_ratio(self) -> Expr:
        """Smith's method, which gcc uses for integers too."""
        a, b, c, d = self._parts
        op, at = self._op, self._at
        ratio = folding.saved(op(c, "/", d))
        steep = self._over(
            op(op(a, "*", ratio), "+", b), op(op(b, "*", ratio), "-", a), op(op(c, "*", ratio), "+", d)
        )
        ratio = folding.saved(op(d, "/", c))
        flat = self._over(
            op(op(b, "*", ratio), "+", a), op(b, "-", op(a, "*", ratio)), op(op(d, "*", ratio), "+", c)
        )
        is_steep = op(numerics.absolute(c, at), "<", numerics.absolute(d, at))
        effects = [each for each in self._parts if not isinstance(each, Constant)]
        return folding.after(effects, folding.conditional(is_steep, steep, flat, at))

    def _exactly(self, spelling: str, plain: VectorLiteral) -> Expr | None:
        """Finite constants are folded with one rounding. A zero takes its sign from the plain formula."""
        numbers = [machine_constant(each).as_float for each in self._parts if isinstance(each, FloatConstant)]
        if len(numbers) < len(self._parts) or not all(map(math.isfinite, numbers)):
            return None
        a, b, c, d = map(Fraction, numbers)
        if spelling == "*":
            exact = a * c - b * d, a * d + b * c
        elif norm := c * c + d * d:
            exact = (a * c + b * d) / norm, (b * c - a * d) / norm
        else:
            return None
        return self._of(*map(self._rounded, exact, plain.lanes))

    def _rounded(self, exact: Fraction, plain: Expr) -> Expr:
        width = 8 * plain.type.size
        sign = floats.sign_bit(width)
        if not exact:
            is_zero = isinstance(plain, FloatConstant) and not plain.value & ~sign
            return plain if is_zero else FloatConstant(plain.type, self._at, 0)
        magnitude = floats.from_ratio(abs(exact.numerator), exact.denominator, width)
        return FloatConstant(plain.type, self._at, magnitude | sign * (exact < 0))

    def _routine(self, operation: str) -> Expr:
        name = f"__{operation}{'s' if self._type.element is FLOAT else 'd'}c3"
        return runtime_call(name, self._type, self._parts, self._at)
