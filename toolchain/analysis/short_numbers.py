"""Finds the integers and floats that have few significant bits, such as a pixel's column plus a half."""

from typing import NamedTuple

from toolchain.analysis.facts import LESS, Facts
from toolchain.analysis.patterns import as_multiple
from toolchain.analysis.ranges import Range, Ranges
from toolchain.ir import ops
from toolchain.ir.code import Block, Inst
from toolchain.ir.types import F32, I32
from toolchain.ir.values import Const, Value

QUOTIENTS = (ops.SDIV, ops.UDIV)
TO_FLOAT = (ops.SITOFP, ops.UITOFP)
_DEPTH = 6
_EXACT = 1 << 24  # neither a float nor a word loses any of so many steps
_FINEST_UNIT = 2.0**-24


class Grid(NamedTuple):
    """A number is a multiple of `unit`, a power of two, and lies between `low` and `high`. It is never -0."""

    low: float
    high: float
    unit: float = 1

    @property
    def magnitude(self) -> float:
        return max(-self.low, self.high)

    @property
    def steps(self) -> float:
        return self.magnitude / self.unit


class ShortNumbers:
    """What holds in one block, given the `assumed` ranges of some integers."""

    def __init__(self, ranges: Ranges, block: Block, assumed: dict[Value, Range]) -> None:
        self._ranges = ranges
        self._known = ranges.facts.at(block)
        self._assumed = assumed

    def grid_of(self, value: Value, depth: int = _DEPTH) -> Grid | None:
        if value in self._assumed:
            return Grid(*self._assumed[value])
        if isinstance(value, Const):
            return _of_constant(value.as_float if value.type is F32 else value.signed)
        grid = _if_exact(self._compute(value, depth - 1)) if depth and isinstance(value, Inst) else None
        if value.type is I32:
            whole = _if_exact(Grid(*self._ranges.of(value, self._known)))
            return min(filter(None, (grid, whole)), key=lambda each: each.steps, default=None)
        return grid

    def _compute(self, inst: Inst, depth: int) -> Grid | None:
        op, args = inst.op, inst.args
        if op is ops.PHI and inst.type is I32:
            highs = [self._highest(inst, pred) for pred in inst.blocks]
            return Grid(self._ranges.of(inst, self._known)[0], max(highs))
        if op in TO_FLOAT and args[0].type is I32:
            grid = self.grid_of(args[0], depth)
            return grid if grid and (op is ops.SITOFP or grid.low >= 0) else None
        if division := inst if op in QUOTIENTS else remainder_of(inst):
            x, y = (self.grid_of(arg, depth) for arg in division.args)
            if not (x and y and x.low >= 0 and y.low > 0):
                return None
            return Grid(0, x.high // y.low if division is inst else y.high - 1)
        if multiple := as_multiple(inst):
            return _scaled(self.grid_of(multiple[0], depth), _of_constant(multiple[1]))
        if op is ops.FMUL and isinstance(args[1], Const):
            return _scaled(self.grid_of(args[0], depth), self.grid_of(args[1]))
        if op in (ops.ADD, ops.FADD, ops.SUB, ops.FSUB):
            a, b = (self.grid_of(arg, depth) for arg in args)
            if a and b:
                low, high = (b.low, b.high) if op.commutative else (-b.high, -b.low)
                return Grid(a.low + low, a.high + high, min(a.unit, b.unit))
        return None

    def _highest(self, phi: Inst, pred: Block) -> int:
        """Of what comes this way. A counter's test may have an assumed bound."""
        facts = self._ranges.facts
        _, high = self._ranges.of(phi.incoming(pred), facts.on_edge(pred, phi.block))
        assumed = [self._assumed[bound] for bound in upper_bounds(phi, pred, facts) if bound in self._assumed]
        return min([high, *(most - 1 for _, most in assumed)])


def upper_bounds(phi: Inst, pred: Block, facts: Facts) -> list[Value]:
    """What the phi's input from this block is known to be less than."""
    about = (fact.about(phi.incoming(pred)) for fact in facts.on_edge(pred, phi.block))
    return [fact.right for fact in about if fact and fact.order == "s" and fact.outcomes == LESS]


def _of_constant(number: float) -> Grid | None:
    if not 0 < abs(number) < _EXACT:
        return None
    numerator, denominator = number.as_integer_ratio()
    return _if_exact(Grid(number, number, (numerator & -numerator) / denominator))


def _scaled(grid: Grid | None, factor: Grid | None) -> Grid | None:
    if not (grid and factor and factor.low > 0):
        return None
    return Grid(grid.low * factor.low, grid.high * factor.low, grid.unit * factor.unit)


def _if_exact(grid: Grid | None) -> Grid | None:
    is_exact = grid and max(grid.steps, grid.magnitude) <= _EXACT and grid.unit >= _FINEST_UNIT
    return grid if is_exact else None


def remainder_of(inst: Inst) -> Inst | None:
    """The division, if this is `x - x / y * y`."""
    match inst:
        case Inst(op=ops.SUB, args=[x, Inst(op=ops.MUL, args=[a, b])]):
            for quotient, y in ((a, b), (b, a)):
                if isinstance(quotient, Inst) and quotient.op in QUOTIENTS and quotient.args == [x, y]:
                    return quotient
    return None
