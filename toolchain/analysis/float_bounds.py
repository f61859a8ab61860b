"""Bounds on floats that are chosen from constants or by comparisons, such as the nearest hit so far."""

import math

from toolchain.analysis.facts import EQUAL, GREATER, LESS, UNORDERED, Facts, Known, all_outcomes, facts_from
from toolchain.ir import ops
from toolchain.ir.code import Inst
from toolchain.ir.values import Const, Value

_MOST_STEPS = 48


def outcomes_against(value: Value, constant: Const, known: Known, facts: Facts) -> int:
    """What comparing the value with the constant can give."""
    outcomes = all_outcomes("f")
    for side, sign in ((GREATER, 1), (LESS, -1)):
        limit = _limit(value, known, facts, side, sign)
        if limit < math.inf and limit <= sign * constant.as_float:
            outcomes &= ~(side | EQUAL if limit < sign * constant.as_float else side)
    return outcomes


def _limit(value: Value, known: Known, facts: Facts, side: int, sign: int) -> float:
    """The most that `sign * value` can be, unless it is a NaN."""
    limit = -math.inf
    seen = set()
    pending = [(value, known)]
    for _ in range(_MOST_STEPS):
        if not pending:
            return limit
        value, known = pending.pop()
        value = value if isinstance(value, Const) else _bounding(value, known, side)
        if isinstance(value, Const):
            limit = max(limit, sign * value.as_float)  # which passes over a NaN
        elif not isinstance(value, Inst):
            break
        elif value.op is ops.PHI:
            if value not in seen:
                seen.add(value)
                inputs = zip(value.blocks, value.args, strict=True)
                pending += [(arg, facts.on_edge(pred, value.block)) for pred, arg in inputs]
        elif value.op is ops.SELECT:
            pending += [(value.args[n], facts_from(value.args[0], n == 1)) for n in (1, 2)]
        elif value.op is (ops.FMIN if side == GREATER else ops.FMAX):
            pending.append((value.args[1], ()))
        else:
            break
    return math.inf


def _bounding(value: Value, known: Known, side: int) -> Value:
    """A value that this one is known not to lie beyond, or else itself."""
    for fact in known:
        if (turned := fact.about(value)) and not turned.outcomes & side:
            is_number = isinstance(turned.right, Const) and not math.isnan(turned.right.as_float)
            if is_number or not turned.outcomes & UNORDERED:
                return turned.right
    return value
