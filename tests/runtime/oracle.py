"""What each runtime routine must return, from the host's doubles and from exact integers.

Rounding a double's sum, product, quotient or root to a float gives the same as computing in floats.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from tests.harness.operands import operand_rows
from tests.harness.routines import WIDTHS, is_same, to_bits, to_value


class Rule(NamedTuple):
    signature: str
    compute: Callable  # from values to a value, or to None where C leaves the result undefined
    signed: bool = True
    relation: Callable | None = None  # a comparison's caller applies this to the result and zero


def _divide(a, b):
    if b == 0:
        return math.nan if a == 0 or a != a else math.copysign(math.inf, a) * math.copysign(1, b)
    return a / b


def _quotient(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1) if b else None


def _remainder(a, b):
    return a - b * _quotient(a, b) if b else None


def _truncated(x, low, high):
    return int(x) if math.isfinite(x) and low <= int(x) < high else None


def _rounded_once(n, precision):
    unit = 2 ** max(0, abs(n).bit_length() - precision)
    return float(round(Fraction(n, unit)) * unit)


def _float_rules(kind, mode, precision):
    for name, compute in {
        "add": operator.add,
        "sub": operator.sub,
        "mul": operator.mul,
        "div": _divide,
    }.items():
        yield f"__{name}{mode}3", Rule(3 * kind, compute)
    yield f"__sqrt{mode}2", Rule(2 * kind, lambda x: math.nan if x < 0 else math.sqrt(x))
    for name in ("eq", "ne", "lt", "le", "gt", "ge"):
        relation = getattr(operator, name)
        yield f"__{name}{mode}2", Rule("i" + 2 * kind, relation, relation=relation)
    yield f"__unord{mode}2", Rule("i" + 2 * kind, lambda a, b: a != a or b != b, relation=operator.ne)
    for integer, size in (("i", "si"), ("l", "di")):
        half, rounded = 2 ** (WIDTHS[integer] - 1), partial(_rounded_once, precision=precision)
        yield f"__fix{mode}{size}", Rule(integer + kind, partial(_truncated, low=-half, high=half))
        yield f"__fixuns{mode}{size}", Rule(integer + kind, partial(_truncated, low=0, high=2 * half))
        yield f"__float{size}{mode}", Rule(kind + integer, rounded)
        yield f"__floatun{size}{mode}", Rule(kind + integer, rounded, signed=False)


RULES = {
    **dict(_float_rules("f", "sf", 24)),
    **dict(_float_rules("d", "df", 53)),
    "__extendsfdf2": Rule("df", float),
    "__truncdfsf2": Rule("fd", float),
    "__udivsi3": Rule("iii", _quotient, signed=False),
    "__umodsi3": Rule("iii", _remainder, signed=False),
    "__muldi3": Rule("lll", operator.mul),
    "__divdi3": Rule("lll", _quotient),
    "__moddi3": Rule("lll", _remainder),
    "__udivdi3": Rule("lll", _quotient, signed=False),
    "__umoddi3": Rule("lll", _remainder, signed=False),
}
SIGNATURES = {name: rule.signature for name, rule in RULES.items()}


def _value(bits, kind, signed=True):
    if kind in "fd":
        return to_value(bits, kind)
    return bits - (bits >> WIDTHS[kind] - 1 << WIDTHS[kind] if signed else 0)


def _is_right(rule, got, wanted):
    kind = rule.signature[0]
    if rule.relation:
        return rule.relation(_value(got, kind), 0) == wanted
    return is_same(got, to_bits(wanted, kind) if kind in "fd" else wanted % 2 ** WIDTHS[kind], kind)


def mistakes(routines, name, count, edge_limit=None):
    """Run a routine on the edge cases and on `count` seeded operands, and describe each wrong result."""
    rule, wanted = RULES[name], {}
    kinds = rule.signature[1:]
    for row in operand_rows(kinds, name, count, edge_limit):
        result = rule.compute(
            *(_value(bits, kind, rule.signed) for bits, kind in zip(row, kinds, strict=True))
        )
        if result is not None:
            wanted[row] = result
    assert wanted
    return [
        f"{name}({', '.join(map(hex, row))}) gave {got:#x}, not {wanted[row]!r}"
        for row, got in zip(wanted, routines.call(name, wanted), strict=True)
        if not _is_right(rule, got, wanted[row])
    ]
