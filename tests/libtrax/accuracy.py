"""Measures the maths functions' errors on the simulator, in units of the last place of the exact result."""

import math
import random
from fractions import Fraction

from tests.harness.operands import FRACTION_BITS, uniform_rows
from tests.harness.routines import to_bits, to_value
from tests.libtrax.exact_math import exactly

LARGEST = {"f": 1e38, "d": 1e308}
SMALLEST_EXPONENT = {"f": -126, "d": -1022}

# Each function's ordinary arguments, on which its cycles are measured too.
ORDINARY = {
    **dict.fromkeys(("sin", "cos", "tan", "atan", "atan2", "asinh", "cbrt", "hypot"), (-10, 10)),
    **dict.fromkeys(("sinh", "cosh", "tanh", "exp", "exp2", "expm1", "erf", "erfc"), (-5, 5)),
    **dict.fromkeys(("asin", "acos", "atanh"), (-1, 1)),
    **dict.fromkeys(("log", "log2", "log10", "log1p", "pow"), (0, 10)),
    **dict.fromkeys(("tgamma", "lgamma"), (-20, 30)),
    "acosh": (1, 10),
}
BINARY = ("atan2", "hypot", "pow")


def c_name(name, kind):
    return name + "f" * (kind == "f")


def signature(name, kind):
    return kind * (3 if name in BINARY else 2)


def ordinary_rows(name, kind, count):
    return uniform_rows(signature(name, kind)[1:], *ORDINARY[name], count)


def _hard_arguments(name, kind, generator):
    """Large angles, results near the ends of the range, and arguments near where the result is zero."""
    reach = math.log(LARGEST[kind])
    anywhere, spread = math.exp(generator.uniform(-reach, reach)), generator.uniform(-1, 1)
    small = spread * 2 ** -generator.uniform(1, FRACTION_BITS[kind] - 4)
    gap = max(abs(small), 2 ** -FRACTION_BITS[kind])
    if name == "pow":
        base = to_value(to_bits(generator.choice((anywhere, 1 + small, 1 + spread / 2)), kind), kind)
        return base, generator.uniform(-reach, reach) / (math.log(base) or 1)
    if name in BINARY:
        return anywhere, anywhere * spread
    choices = {
        ("sin", "cos", "tan"): (anywhere, generator.randrange(1, 4000) * math.pi / 2),
        ("atan", "asinh", "cbrt"): (anywhere, small),
        ("log", "log2", "log10"): (anywhere, 1 + small),
        ("acosh",): (1 + anywhere, 1 + abs(small)),
        ("exp", "exp2", "expm1", "sinh", "cosh"): (spread * reach, small),
        ("asin", "acos", "atanh"): (1 - gap, small),
        ("erfc",): (spread * math.sqrt(reach),),
        ("tgamma", "lgamma"): (1 + small, 2 + small, small),
    }
    return (generator.choice(next((row for names, row in choices.items() if name in names), (small,))),)


def error_in_ulps(got, exact, kind):
    if not math.isfinite(got):
        return math.inf
    exponent = max(math.frexp(exact)[1] - 1, SMALLEST_EXPONENT[kind])
    return float(abs(Fraction(got) - exact) / Fraction(2) ** (exponent - FRACTION_BITS[kind]))


def worst_error(routines, name, kind, count):
    """The largest error and its arguments, over `count` ordinary rows and as many hard ones."""
    generator = random.Random(name)
    rows = ordinary_rows(name, kind, count)
    rows += [tuple(to_bits(x, kind) for x in _hard_arguments(name, kind, generator)) for _ in range(count)]
    errors = []
    for row, got in zip(rows, routines.call(c_name(name, kind), rows), strict=True):
        arguments = [to_value(bits, kind) for bits in row]
        errors.append((error_in_ulps(to_value(got, kind), exactly(name, *arguments), kind), arguments))
    return max(errors)
