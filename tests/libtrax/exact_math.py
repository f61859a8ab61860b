"""The maths functions to about 50 digits, from their definitions, for arguments within their domains."""

import decimal
from decimal import Decimal
from fractions import Fraction

from tests.tools.math_constants import PI as EXACT_PI
from tests.tools.math_constants import B

DIGITS = 60
LONG_DIGITS = 390  # enough to reduce any angle, and for erfc's cancellation


def _decimal(fraction):
    return Decimal(fraction.numerator) / fraction.denominator


def _sum(term, ratio):
    """A series, given its first term and each one's ratio to the one before."""
    total, n = term, 1
    while total + term != total:
        term *= ratio(n)
        total, n = total + term, n + 1
    return total


def sin(x, quarter_turns=0):
    turn = 2 * EXACT_PI
    r = _decimal((Fraction(x) + quarter_turns * turn / 4 + turn / 2) % turn - turn / 2)
    return _sum(r, lambda n: -r * r / (2 * n * (2 * n + 1)))


def atan(x):
    if abs(x) > Decimal("0.2"):
        return 2 * atan(x / (1 + (1 + x * x).sqrt()))
    return _sum(x, lambda n: -x * x * (2 * n - 1) / (2 * n + 1))


def atan2(y, x):
    return atan(y / x) + (_decimal(EXACT_PI).copy_sign(y) if x < 0 else 0)


def erf(x):
    series = _sum(x, lambda n: 2 * x * x / (2 * n + 1))
    return 2 / _decimal(EXACT_PI).sqrt() * (-x * x).exp() * series


def erfc(x):
    with decimal.localcontext(prec=min(LONG_DIGITS, DIGITS + int(x * x / 2))):
        return 1 - erf(x)


def gamma(x):
    divisor = 1
    while x < 40:
        divisor, x = divisor * x, x + 1
    tail = sum(_decimal(B[k]) / (k * (k - 1) * x ** (k - 1)) for k in range(2, 50, 2))
    return ((x - Decimal("0.5")) * x.ln() - x + tail).exp() * _decimal(2 * EXACT_PI).sqrt() / divisor


FUNCTIONS = {
    "sin": sin,
    "cos": lambda x: sin(x, 1),
    "tan": lambda x: sin(x) / sin(x, 1),
    "asin": lambda x: 2 * atan(x / (1 + (1 - x * x).sqrt())),
    "acos": lambda x: 2 * atan(((1 - x) / (1 + x)).sqrt()),
    "atan": atan,
    "atan2": atan2,
    "sinh": lambda x: (x.exp() - (-x).exp()) / 2,
    "cosh": lambda x: (x.exp() + (-x).exp()) / 2,
    "tanh": lambda x: 1 - 2 / ((2 * x).exp() + 1),
    "asinh": lambda x: (abs(x) + (x * x + 1).sqrt()).ln().copy_sign(x),
    "acosh": lambda x: (x + (x * x - 1).sqrt()).ln(),
    "atanh": lambda x: ((1 + x) / (1 - x)).ln() / 2,
    "exp": Decimal.exp,
    "exp2": lambda x: 2**x,
    "expm1": lambda x: x.exp() - 1,
    "log": Decimal.ln,
    "log2": lambda x: x.ln() / Decimal(2).ln(),
    "log10": Decimal.log10,
    "log1p": lambda x: (1 + x).ln(),
    "pow": pow,
    "cbrt": lambda x: (abs(x).ln() / 3).exp().copy_sign(x),
    "hypot": lambda x, y: (x * x + y * y).sqrt(),
    "erf": erf,
    "erfc": erfc,
    "tgamma": gamma,
    "lgamma": lambda x: abs(gamma(x)).ln(),
}


def exactly(name, *arguments):
    with decimal.localcontext(prec=DIGITS):
        return Fraction(FUNCTIONS[name](*map(Decimal, arguments)))
