"""In a loop, divides a small number by an invariant through its reciprocal, exactly, in a third of the time.

Integers: see `edit/quotients.py`.

Floats: for x of at most 12 significant bits and a whole y from 1 to 2048, x / y is x * high + x * low, where
`high` is 1 / y rounded to 12 bits and `low` is the rest. The first product is exact, and the error of the
second is too small to change how the sum rounds. A test tries every such pair.

Where ranges do not show that the operands are small, one branch checks them for a whole run of divisions.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from toolchain.analysis.counters import is_invariant, split_step
from toolchain.analysis.flow import Flow
from toolchain.analysis.loops import Loop
from toolchain.analysis.ranges import Range, Ranges
from toolchain.analysis.short_numbers import QUOTIENTS, TO_FLOAT, ShortNumbers, upper_bounds
from toolchain.edit.quotients import INTEGER_LIMIT, biased_reciprocal, small_quotient
from toolchain.edit.rewiring import flow_with_preheaders, reachable_flow
from toolchain.edit.versions import add_version, run_from
from toolchain.ir import ops
from toolchain.ir.builder import Builder
from toolchain.ir.code import Inst
from toolchain.ir.module import Function
from toolchain.ir.types import F32, I32
from toolchain.ir.values import Const, Value, float_const, i32

_DIVISIONS = (ops.FDIV, *QUOTIENTS)
_FLOAT_STEPS = 1 << 12
_SIDE = 1 << 11  # the largest divisor of a float, and the bound on a coordinate: a half more makes 12 bits
_MOST_DIVISIONS = 128


class _Plan(NamedTuple):
    """The divisions are quick if the `checked` are from 0 to under `limit`, and the `sides` 1 to `_SIDE`."""

    divisions: list[Inst]
    checked: tuple[Value, ...] = ()
    limit: int = 0
    sides: tuple[Value, ...] = ()
    ceiling: Value | None = None  # an invariant that the only checked value is below
    naturals: tuple[Inst, ...] = ()  # the unsigned conversions that may then be signed


def run(function: Function) -> bool:
    loop_of = {
        inst: loop
        for block, loop in reachable_flow(function).loops.innermost.items()
        for inst in block.insts
        if inst.op in _DIVISIONS and _has_fixed_divisor(inst, loop)
    }
    if not loop_of or not function.machine.features.hard_float:
        return False
    block_count = len(function.blocks)
    flow = flow_with_preheaders(function)
    divisions = sorted(loop_of, key=lambda inst: flow.dominators.number[inst.block])[:_MOST_DIVISIONS]
    plans = _Planner(flow, divisions).plans()
    rewriter = _Rewriter(flow, divisions)
    for plan in reversed(plans):  # so that a plan's values are still those that its divisions use
        rewriter.carry_out(plan)
    return bool(plans) or len(function.blocks) != block_count


def _has_fixed_divisor(division: Inst, loop: Loop) -> bool:
    divisor = division.args[1]
    if division.op in QUOTIENTS:
        return division.type is I32 and is_invariant(divisor, loop)
    if division.type is not F32:
        return False
    if isinstance(divisor, Const):
        return divisor.as_float.is_integer() and 1 <= divisor.as_float <= _SIDE
    is_whole = isinstance(divisor, Inst) and divisor.op in TO_FLOAT and divisor.args[0].type is I32
    return is_whole and is_invariant(divisor, loop.outermost)


def _whole_divisor(division: Inst) -> Value:
    divisor = division.args[1]
    return divisor.args[0] if division.op is ops.FDIV and isinstance(divisor, Inst) else divisor


class _Planner:
    def __init__(self, flow: Flow, divisions: list[Inst]) -> None:
        self._loops = flow.loops.innermost
        self._ranges = Ranges(flow)
        self._divisions = dict.fromkeys(divisions)

    def plans(self) -> list[_Plan]:
        plans: list[_Plan] = []
        for division in self._divisions:
            if plans and division in plans[-1].divisions:
                continue
            options = self._options(division)
            best = max(options, key=lambda plan: len(plan.divisions))  # the first is the cheapest to check
            if best.divisions:
                plans.append(best)
        return plans

    def _options(self, first: Inst) -> list[_Plan]:
        insts = run_from(first)
        run = [inst for inst in insts if inst in self._divisions]
        unchecked = self._trimmed(_Plan(run))
        checked = _integer_to_check(first)
        if unchecked.divisions or checked is None:
            return [unchecked]
        outermost = self._loops[first.block].outermost
        limit = INTEGER_LIMIT if first.op in QUOTIENTS else _SIDE
        ceiling = self._ceiling(checked, outermost)
        options = []
        for kinds in ((), (ops.FDIV,), _DIVISIONS):
            divisors = dict.fromkeys(_whole_divisor(each) for each in run if each.op in kinds)
            sides = [each for each in divisors if each.users is not None and is_invariant(each, outermost)]
            if sides and first.op is ops.FDIV:
                options.append(self._trimmed(_Plan(run, sides=tuple(sides))))
            options.append(self._trimmed(_Plan(run, (checked,), limit, tuple(sides), ceiling)))
        if first.op in QUOTIENTS:  # a lower limit leaves room for the neighbours of what is checked
            bases = dict.fromkeys(split_step(each.args[0])[0] for each in run[1:] if each.op in QUOTIENTS)
            others = [each for each in bases if each not in (*insts, checked) and _may_be_small(each)]
            options += [self._trimmed(_Plan(run, (checked, *each), limit // 2)) for each in ((), others)]
        return options

    def _ceiling(self, value: Value, loop: Loop) -> Value | None:
        """The bound that a loop's variable is tested against on every way in."""
        if not (isinstance(value, Inst) and value.op is ops.PHI):
            return None
        bounds = [upper_bounds(value, pred, self._ranges.facts) for pred in value.blocks]
        common = (bound for bound in bounds[0] if all(bound in each for each in bounds))
        return next((bound for bound in common if is_invariant(bound, loop)), None)

    def _trimmed(self, plan: _Plan) -> _Plan:
        """Up to the first division that would not be quick."""
        first = plan.divisions[0]
        assumed: dict[Value, Range] = dict.fromkeys(plan.sides, (1, _SIDE))
        assumed |= dict.fromkeys(plan.checked, (0, plan.limit - 1))
        if first.op in QUOTIENTS and first.args[1] in plan.sides:
            assumed[first] = (0, _SIDE - 1)
        numbers = ShortNumbers(self._ranges, first.block, assumed)
        for count, division in enumerate(plan.divisions):
            grid, divisor = numbers.grid_of(division.args[0]), _whole_divisor(division)
            if division.op in QUOTIENTS:
                least = 1 - INTEGER_LIMIT if division.op is ops.SDIV else 0
                is_quick = grid and least <= grid.low and grid.high < INTEGER_LIMIT
            else:
                is_side = isinstance(divisor, Const) or divisor in plan.sides
                is_quick = grid and grid.steps <= _FLOAT_STEPS and is_side
            if not is_quick:
                plan = plan._replace(divisions=plan.divisions[:count])
                break
        conversions = [inst for inst in run_from(first) if inst.op is ops.UITOFP]
        return plan._replace(naturals=tuple(filter(numbers.grid_of, conversions)))


def _integer_to_check(division: Inst) -> Value | None:
    """An integer dividend that does not look like a hash, or the counter that a float one is made from."""
    value = division.args[0]
    if division.op in QUOTIENTS:
        return value if _may_be_small(value) else None
    while isinstance(value, Inst) and value.op is not ops.PHI:
        if value.op not in TO_FLOAT and not value.op.shape.endswith("-binary"):
            return None
        value = value.args[0]
    return value if isinstance(value, Inst) and value.type is I32 else None


def _may_be_small(dividend: Value) -> bool:
    values = [dividend]
    for _ in range(4):
        insts = [value for value in values if isinstance(value, Inst) and value.op.shape == "int-binary"]
        for inst in insts:
            operand = inst.args[1]
            if inst.op is ops.AND and isinstance(operand, Const) and operand.bits < INTEGER_LIMIT:
                return True
            is_large = isinstance(operand, Const) and abs(operand.signed) >= INTEGER_LIMIT >> 4
            if inst.op is ops.XOR or is_large:
                return False
        values = [arg for inst in insts for arg in inst.args]
    return True


class _Rewriter:
    def __init__(self, flow: Flow, divisions: list[Inst]) -> None:
        self._function = flow.function
        self._anchors: dict[Inst, tuple[Inst, Inst]] = {}  # before its own loop, and before the whole nest
        self._in_straight_loops = {
            each for each in divisions if len(flow.loops.innermost[each.block].blocks) == 1
        }
        for division in divisions:
            loop, parent = flow.loops.innermost[division.block], flow.dominators.parent
            self._anchors[division] = parent[loop.header].terminator, parent[loop.outermost.header].terminator

    def carry_out(self, plan: _Plan) -> None:
        if not (plan.checked or plan.sides):
            for division in plan.divisions:
                division.replace_with(self._quotient(Builder.before(division), division, division.args[0]))
            return

        def rewrite(build: Builder, inst: Inst, args: list[Value]) -> Value | None:
            if inst in plan.naturals:
                return build.cast(ops.SITOFP, args[0], inst.type)
            return self._quotient(build, inst, args[0]) if inst in plan.divisions else None

        insts = run_from(plan.divisions[0])
        # In a loop of one block, the work that follows comes along to fill the waits.
        takes_work = plan.checked and plan.divisions[0] in self._in_straight_loops
        while insts[-1] is not plan.divisions[-1] and not (takes_work and insts[-1].op is ops.STORE):
            insts.pop()
        add_version(self._function, insts, lambda build: self._check(build, plan), rewrite, likely=True)

    def _check(self, build: Builder, plan: _Plan) -> Value:
        first = plan.divisions[0]
        if not plan.sides:
            return _all_below(build, plan.checked, plan.limit)
        ahead = Builder.before(self._anchors[first][1])
        all_fit = _all_below(ahead, [ahead.binary(ops.ADD, side, i32(-1)) for side in plan.sides], _SIDE)
        if not plan.checked:
            return all_fit
        limit: Value = i32(plan.limit)
        if first.op in QUOTIENTS and first.args[1] in plan.sides:
            rows = ahead.binary(ops.MUL, first.args[1], i32(_SIDE))
            limit = ahead.select(ahead.compare(ops.SLT, rows, limit), rows, limit)
        (checked,) = plan.checked
        if plan.ceiling is None:
            return build.compare(ops.ULT, checked, ahead.select(all_fit, limit, i32(0)))
        # That leaves only the sign to check, in one branch.
        is_quick = ahead.binary(ops.AND, all_fit, ahead.compare(ops.SLE, plan.ceiling, limit))
        return build.compare(ops.SLT, ahead.select(is_quick, i32(-1), i32(2**31 - 1)), checked)

    def _quotient(self, build: Builder, division: Inst, dividend: Value) -> Value:
        before_loop, before_nest = map(Builder.before, self._anchors[division])
        divisor = division.args[1]
        if division.op is ops.FDIV:
            high, low = (build.binary(ops.FMUL, dividend, part) for part in _split(before_nest, divisor))
            return build.binary(ops.FADD, high, low)
        if division.op is ops.UDIV:  # any huge divisor gives 0
            divisor = before_loop.select(
                before_loop.compare(ops.SLT, divisor, i32(0)), i32(2**31 - 1), divisor
            )
        return small_quotient(build, dividend, biased_reciprocal(before_loop, divisor))


def _all_below(build: Builder, values: Sequence[Value], limit: int) -> Value:
    """And not negative. The limit is a power of two."""
    joined = reduce(lambda a, b: build.binary(ops.OR, a, b), values)
    return build.compare(ops.EQ, build.binary(ops.AND, joined, i32(-limit)), i32(0))


def _split(build: Builder, divisor: Value) -> tuple[Value, Value]:
    """The reciprocal's first 12 bits, and what they lack."""
    one = float_const(F32, 1.0)
    reciprocal = build.binary(ops.FDIV, one, divisor)
    rounded = build.binary(ops.ADD, build.cast(ops.BITCAST, reciprocal, I32), i32(_FLOAT_STEPS // 2))
    high = build.cast(ops.BITCAST, build.binary(ops.AND, rounded, i32(-_FLOAT_STEPS)), F32)
    shortfall = build.binary(ops.FSUB, one, build.binary(ops.FMUL, high, divisor))
    return high, build.binary(ops.FDIV, shortfall, divisor)
